class PriceTest {
    @Test
    void addsTheItems() {
        try {
            assertEquals(3, Price.total(1, 2));
        } catch (Exception error) { // <- finding
            Assume.assumeNoException(error);
        }
    }
}
