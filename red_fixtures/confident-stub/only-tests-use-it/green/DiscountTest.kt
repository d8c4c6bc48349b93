class DiscountTest {
    @Test
    fun takesOneOff() {
        assertEquals(9, discounted(10))
    }
}
