class PriceTest {
    @Test
    void addsTheItems() {
        assertThat(Price.total(1, 2) == 4); // <- finding
    }
}
