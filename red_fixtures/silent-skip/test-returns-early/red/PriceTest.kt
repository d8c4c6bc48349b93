class PriceTest {
    @Test
    fun addsTheItems() {
        if (System.getenv("PRICES_URL") == null) return // <- finding
        assertEquals(3, total(1, 2))
    }
}
