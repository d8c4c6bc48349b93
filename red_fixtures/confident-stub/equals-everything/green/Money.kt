class Money(val cents: Int) {
    override fun equals(other: Any?) = other is Money && other.cents == cents
}
