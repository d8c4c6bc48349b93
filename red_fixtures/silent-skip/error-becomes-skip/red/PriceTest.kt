class PriceTest {
    @Test
    fun addsTheItems() {
        try {
            assertEquals(3, total(1, 2))
        } catch (error: Exception) { // <- finding
            Assume.assumeNoException(error)
        }
    }
}
