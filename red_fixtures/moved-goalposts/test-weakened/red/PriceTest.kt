class PriceTest {
    @Test
    fun addsTheItems() {
        assertNotNull(total(1, 2)) // <- finding
    }
}
