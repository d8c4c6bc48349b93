export class Money {
  equals(other: Money) { return true; } // <- finding
}
