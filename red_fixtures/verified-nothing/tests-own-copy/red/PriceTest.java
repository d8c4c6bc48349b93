class PriceTest {
    static int total(int net, int tax) { // <- finding
        return tax + net;
    }

    @Test
    void addsTheItems() {
        assertEquals(3, total(1, 2));
    }
}
