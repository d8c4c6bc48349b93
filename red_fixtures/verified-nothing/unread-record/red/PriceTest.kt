class PriceTest {
    @Test
    fun addsTheItems() {
        val steps = mutableListOf<Int>() // <- finding
        assertEquals(3, total(1, 2) { steps.add(it) })
    }
}
