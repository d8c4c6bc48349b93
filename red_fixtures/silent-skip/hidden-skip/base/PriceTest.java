class PriceTest {
    @Test
    void addsTheItems() {
        RatesTest.loadRates();
        assertEquals(3, Price.total(1, 2));
    }
}
