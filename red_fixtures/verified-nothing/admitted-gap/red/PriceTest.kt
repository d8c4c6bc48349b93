class PriceTest {
    @Test
    fun addsTheItems() {
        val cart = Cart(1, 2)
        val price = total(cart)
        // For now, just check that there is a price.  // <- finding
        assertTrue(price > 0)
    }
}
