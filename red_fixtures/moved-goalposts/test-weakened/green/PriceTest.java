class PriceTest {
    @Test
    void addsTheItems() {
        assertEquals(1 + 2, Price.total(1, 2));
    }
}
