class Sync {
  void sync() {
    var journal = log;
    trace.event("start");
    trace.event("end");
  }
}
