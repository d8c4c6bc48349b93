class PriceTest {
    @Test
    void addsTheItems() {
        assertEquals(12, Price.total(5, 7));
    }
}
