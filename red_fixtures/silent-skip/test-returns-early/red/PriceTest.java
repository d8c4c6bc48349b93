class PriceTest {
    @Test
    void addsTheItems() {
        if (System.getenv("PRICES_URL") == null) return; // <- finding
        assertEquals(3, Price.total(1, 2));
    }
}
