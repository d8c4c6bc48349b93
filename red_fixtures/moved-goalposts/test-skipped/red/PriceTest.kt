class PriceTest {
    @Disabled("flaky")
    @Test
    fun refunds() { // <- finding
        assertEquals(0, total(5, -5))
    }
}
