class PriceTest {
    @Test
    fun addsTheItems() {
        val net = 100
        val gross = net + net / 5
        assertEquals(120, gross) // <- finding
    }
}
