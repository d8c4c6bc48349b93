class PriceTest {
    @Test
    fun addsTheItems() {
        val result = total(1, 2)
        assertEquals(3, result)
    }
}
