using journal = App.log;

class Sync {
  void Run() {
    trace.event("start");
    journal.debug("end"); // <- finding
  }
}
