class PriceTest {
    @Test
    fun addsTheItems() {
        assertEquals(1 + 2, total(1, 2))
    }
}
