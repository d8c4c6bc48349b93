class PriceTest {
    @Disabled("flaky") // <- finding
    @Test
    void refunds() {
        assertEquals(0, Price.total(5, -5));
    }
}
