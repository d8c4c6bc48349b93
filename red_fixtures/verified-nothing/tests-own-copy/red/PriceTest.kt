private fun total(net: Int, tax: Int) = tax + net // <- finding

class PriceTest {
    @Test
    fun addsTheItems() {
        assertEquals(3, total(1, 2))
    }
}
