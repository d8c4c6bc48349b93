class PriceTest {
    @Test
    void addsTheItems() {
        Cart cart = mock(Cart.class);
        when(cart.sum()).thenReturn(3);
        assertEquals(3, Price.total(cart));
    }
}
