class PriceTest {
    @Test
    void addsTheItems() {
        try {
            assertEquals(3, Price.total(1, 2));
        } catch (AssertionError error) {
            error.printStackTrace();
            throw error;
        }
    }
}
