class PriceTest {
    @Test
    void adds() {
        assertEquals(3, Price.total(1, 2));
    }

    @Test
    void refunds() {
        assertEquals(0, Price.total(5, -5));
    }
}
