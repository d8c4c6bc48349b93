class Sync {
  void sync() {
    var journal = log;
    trace.event("start");
    journal.debug("end"); // <- finding
  }
}
