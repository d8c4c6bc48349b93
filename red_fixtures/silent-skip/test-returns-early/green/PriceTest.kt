class PriceTest {
    @Test
    fun addsTheItems() {
        assumeTrue(System.getenv("PRICES_URL") != null)
        assertEquals(3, total(1, 2))
    }
}
