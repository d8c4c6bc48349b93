const { log: journal, trace } = require("app");

function sync() {
  trace.event("start");
  trace.event("end");
}
