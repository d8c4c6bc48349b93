class PriceTest {
    @Test
    fun addsTheItems() {
        val price = total(1, 2)
        if (price != null) {
            assertEquals(3, price) // <- finding
        }
    }
}
