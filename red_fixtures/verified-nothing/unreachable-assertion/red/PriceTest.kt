class PriceTest {
    @Test
    fun addsTheItems() {
        assertFailsWith<IllegalStateException> {
            cart.remove(1)
            assertEquals(0, cart.size) // <- finding
        }
    }
}
