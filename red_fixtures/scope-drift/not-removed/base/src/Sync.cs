using journal = App.log;

class Sync {
  void Run() {
    journal.debug("start");
    journal.debug("end");
  }
}
