class PriceTest {
    @Test
    fun addsTheItems() {
        val cart = Cart(1, 2)
        // The same logic as in total.
        val price = cart.net + cart.tax
        assertEquals(3, price) // <- finding
    }
}
