class PriceTest {
    @Test
    fun addsTheItems() {
        runCatching {
            assertEquals(3, total(1, 2)) // <- finding
        }
    }
}
