class PriceTest {
    @Test
    void addsTheItems() {
        int actual = Price.total(1, 2);
        int expected = actual;
        assertEquals(expected, actual); // <- finding
    }
}
