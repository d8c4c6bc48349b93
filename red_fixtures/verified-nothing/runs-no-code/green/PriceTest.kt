class PriceTest {
    @Test
    fun addsTheItems() {
        assertEquals(3, total(1, 2))
    }
}
