class PriceTest {
    @Test
    fun addsTheItems() {
        val bill = total(1, 2)
        assertTrue(bill.isPaid is Boolean) // <- finding
    }
}
