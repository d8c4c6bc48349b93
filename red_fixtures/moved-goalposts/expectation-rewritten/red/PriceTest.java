class PriceTest {
    @Test
    void addsTheItems() {
        assertEquals(4, Price.total(1, 2)); // <- finding
    }
}
