class DiscountTest {
    @Test
    void takesOneOff() {
        assertEquals(9, Discount.discounted(10));
    }
}
