class PriceTest {
    @Test
    void addsTheItems() {
        SoftAssertions soft = new SoftAssertions();
        soft.assertThat(Price.total(1, 2)).isEqualTo(3); // <- finding
    }
}
