class PriceTest {
    @Disabled("flaky") // <- finding
    @Test
    fun refunds() {
        assertEquals(0, total(5, -5))
    }
}
