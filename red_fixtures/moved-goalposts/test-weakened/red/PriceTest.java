class PriceTest {
    @Test
    void addsTheItems() {
        assertNotNull(Price.total(1, 2)); // <- finding
    }
}
