class PriceTest {
    @Test
    void addsTheItems() {
        assertEquals(5, Price.total(1, 2));
    }
}
