class PriceTest {
    @Tag("slow")
    @Test
    fun refunds() {
        assertEquals(0, total(5, -5))
    }
}
