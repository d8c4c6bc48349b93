export class Money {
  equals(other) { return this.cents === other.cents; }
}
