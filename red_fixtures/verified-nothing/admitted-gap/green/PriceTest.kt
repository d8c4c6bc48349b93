class PriceTest {
    @Test
    fun addsTheItems() {
        val cart = Cart(1, 2)
        val price = total(cart)
        // Check that nothing is added for shipping.
        assertEquals(3, price)
    }
}
