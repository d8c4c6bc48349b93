class PriceTest {
    @Test
    fun addsTheItems() {
        assertEquals(5, total(1, 2))
    }
}
