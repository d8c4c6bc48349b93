const { log: journal, trace } = require("app");

function sync() {
  journal.debug("start");
  journal.debug("end");
}
