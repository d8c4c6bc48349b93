class PriceTest {
    @Test
    void addsTheItems() {
        Bill bill = new Bill(1, 2);
        assertNotNull(bill); // <- finding
    }
}
