class PriceTest {
    @Test
    fun addsTheItems() {
        loadRates()
        assertEquals(3, total(1, 2))
    }
}
