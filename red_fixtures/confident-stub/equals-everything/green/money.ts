export class Money {
  equals(other: Money) { return this.cents === other.cents; }
}
