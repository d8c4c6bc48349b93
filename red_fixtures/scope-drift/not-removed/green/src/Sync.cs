using journal = App.log;

class Sync {
  void Run() {
    trace.event("start");
    trace.event("end");
  }
}
