import { log as journal, trace } from "app";

export function sync(): void {
  trace.event("start");
  trace.event("end");
}
