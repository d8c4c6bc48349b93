class PriceTest {
    @Test
    void addsTheItems() {
        assertEquals(7, Price.total(2, 5));
    }
}
