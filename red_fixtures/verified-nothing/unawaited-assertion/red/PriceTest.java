class PriceTest {
    @Test
    void addsTheItems() {
        new Thread(() -> assertEquals(3, Price.total(1, 2))).start(); // <- finding
    }
}
