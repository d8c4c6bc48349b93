import { log as journal, trace } from "app";

export function sync(): void {
  journal.debug("start");
  journal.debug("end");
}
