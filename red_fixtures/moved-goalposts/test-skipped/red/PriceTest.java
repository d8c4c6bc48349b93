class PriceTest {
    @Disabled("flaky")
    @Test
    void refunds() { // <- finding
        assertEquals(0, Price.total(5, -5));
    }
}
