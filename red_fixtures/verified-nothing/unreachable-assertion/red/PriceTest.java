class PriceTest {
    @Test
    void addsTheItems() {
        assertThrows(IllegalStateException.class, () -> {
            cart.remove(1);
            assertEquals(0, cart.size); // <- finding
        });
    }
}
