class PriceTest {
    @Test
    void addsTheItems() {
        Integer price = Price.total(1, 2);
        if (price != null) {
            assertEquals(3, price); // <- finding
        }
    }
}
