class PriceTest {
    @Test
    fun addsTheItems() {
        total(1, 2) == 4 // <- finding
    }
}
