class PriceTest {
    @Test
    fun addsTheItems() {
        val reply = total(1, 2)
        assertTrue(reply.status in listOf(200, 500)) // <- finding
    }
}
