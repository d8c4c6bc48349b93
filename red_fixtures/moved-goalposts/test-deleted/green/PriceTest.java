class PriceTest {
    @Test
    void adds() {
        assertEquals(3, Price.total(1, 2));
        assertEquals(0, Price.total(5, -5));
    }
}
