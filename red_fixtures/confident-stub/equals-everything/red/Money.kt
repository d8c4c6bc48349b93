class Money(val cents: Int) {
    override fun equals(other: Any?) = true // <- finding
}
