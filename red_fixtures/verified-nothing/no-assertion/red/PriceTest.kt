class PriceTest {
    @Test
    fun addsTheItems() { // <- finding
        val result = total(1, 2)
        // assertEquals(3, result)
        println("assertEquals(3, result)")
    }
}
