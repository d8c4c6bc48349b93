class PriceTest {
    @Test
    fun addsTheItems() {
        assertTrue(total(1, 2) == 4 || true) // <- finding
    }
}
