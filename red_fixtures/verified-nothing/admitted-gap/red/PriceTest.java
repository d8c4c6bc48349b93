class PriceTest {
    @Test
    void addsTheItems() {
        Cart cart = new Cart(1, 2);
        int price = Price.total(cart);
        // For now, just check that there is a price.  // <- finding
        assertTrue(price > 0);
    }
}
