class PriceTest {
    @Test
    void addsTheItems() {
        Cart cart = new Cart(1, 2);
        int price = Price.total(cart);
        // Check that nothing is added for shipping.
        assertEquals(3, price);
    }
}
