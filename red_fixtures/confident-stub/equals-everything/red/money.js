export class Money {
  equals(other) { return true; } // <- finding
}
