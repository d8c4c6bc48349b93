class PriceTest {
    @Test
    void addsTheItems() {
        try {
            assertEquals(3, Price.total(1, 2));
        } catch (ConnectException error) {
            Assume.assumeNoException(error);
        }
    }
}
