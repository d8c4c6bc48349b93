const { log: journal, trace } = require("app");

function sync() {
  trace.event("start");
  journal.debug("end"); // <- finding
}
