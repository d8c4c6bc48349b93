class PriceTest {
    @Test
    fun addsTheItems() {
        val bill = total(1, 2)
        assertEquals(3, bill.sum)
    }
}
