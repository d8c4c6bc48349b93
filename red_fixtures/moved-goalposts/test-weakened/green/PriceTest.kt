class PriceTest {
    @Test
    fun addsTheItems() {
        assertEquals(7, total(2, 5))
    }
}
