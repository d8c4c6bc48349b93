class PriceTest {
    @Test
    void addsTheItems() {
        assumeTrue(System.getenv("PRICES_URL") != null);
        assertEquals(3, Price.total(1, 2));
    }
}
