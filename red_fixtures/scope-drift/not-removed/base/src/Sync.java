class Sync {
  void sync() {
    var journal = log;
    journal.debug("start");
    journal.debug("end");
  }
}
