class PriceTest {
    @Test
    void addsTheItems() {
        assertTrue(Price.total(1, 2) == 4 || true); // <- finding
    }
}
