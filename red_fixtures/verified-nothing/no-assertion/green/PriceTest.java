class PriceTest {
    @Test
    void addsTheItems() {
        int result = Price.total(1, 2);
        assertEquals(3, result);
    }
}
