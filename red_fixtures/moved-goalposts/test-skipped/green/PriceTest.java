class PriceTest {
    @Tag("slow")
    @Test
    void refunds() {
        assertEquals(0, Price.total(5, -5));
    }
}
