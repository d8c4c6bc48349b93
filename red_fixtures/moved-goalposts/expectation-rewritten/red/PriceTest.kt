class PriceTest {
    @Test
    fun addsTheItems() {
        assertEquals(4, total(1, 2)) // <- finding
    }
}
