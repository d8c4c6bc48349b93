class PriceTest {
    @Test
    fun addsTheItems() {
        val actual = total(1, 2)
        val expected = 3
        assertEquals(expected, actual)
    }
}
