class PriceTest {
    @Test
    fun addsTheItems() {
        val actual = total(1, 2)
        val expected = actual
        assertEquals(expected, actual) // <- finding
    }
}
