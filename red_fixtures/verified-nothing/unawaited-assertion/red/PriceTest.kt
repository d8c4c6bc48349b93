class PriceTest {
    @Test
    fun addsTheItems() {
        GlobalScope.launch { assertEquals(3, total(1, 2)) } // <- finding
    }
}
