class PriceTest {
    @Test
    void addsTheItems() {
        Cart cart = new Cart(1, 2);
        // The same logic as in total.
        int price = cart.net + cart.tax;
        assertEquals(3, price); // <- finding
    }
}
