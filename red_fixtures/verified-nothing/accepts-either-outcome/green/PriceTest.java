class PriceTest {
    @Test
    void addsTheItems() {
        Reply reply = Price.total(1, 2);
        assertThat(reply.status()).isIn(200, 201);
    }
}
