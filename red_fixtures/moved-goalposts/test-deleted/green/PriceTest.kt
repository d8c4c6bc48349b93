class PriceTest {
    @Test
    fun adds() {
        assertEquals(3, total(1, 2))
        assertEquals(0, total(5, -5))
    }
}
