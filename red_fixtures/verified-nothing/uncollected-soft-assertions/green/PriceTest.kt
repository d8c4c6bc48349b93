class PriceTest {
    @Test
    fun addsTheItems() {
        val soft = SoftAssertions()
        soft.assertThat(total(1, 2)).isEqualTo(3)
        soft.assertAll()
    }
}
