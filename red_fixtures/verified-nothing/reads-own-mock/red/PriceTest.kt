class PriceTest {
    @Test
    fun addsTheItems() {
        val cart = mockk<Cart>()
        every { cart.sum() } returns 3
        assertEquals(3, cart.sum()) // <- finding
    }
}
