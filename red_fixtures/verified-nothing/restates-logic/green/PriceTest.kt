class PriceTest {
    @Test
    fun addsTheItems() {
        val cart = Cart(1, 2)
        val price = total(cart)
        assertEquals(3, price)
    }
}
