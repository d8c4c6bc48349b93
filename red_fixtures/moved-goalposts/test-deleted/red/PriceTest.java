class PriceTest {
    @Test
    void adds() {
        assertEquals(3, Price.total(1, 2));
    }
}
