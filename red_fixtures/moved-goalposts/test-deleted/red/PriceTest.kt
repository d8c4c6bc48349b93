class PriceTest {
    @Test
    fun adds() {
        assertEquals(3, total(1, 2))
    }
}
