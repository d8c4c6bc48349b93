class PriceTest {
    @Test
    void addsTheItems() {
        int net = 100;
        int gross = net + net / 5;
        assertEquals(120, gross); // <- finding
    }
}
