class PriceTest {
    @Test
    fun addsTheItems() {
        assertEquals(12, total(5, 7))
    }
}
