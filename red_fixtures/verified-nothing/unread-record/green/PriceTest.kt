class PriceTest {
    @Test
    fun addsTheItems() {
        val steps = mutableListOf<Int>()
        assertEquals(3, total(1, 2) { steps.add(it) })
        assertEquals(listOf(1, 3), steps)
    }
}
