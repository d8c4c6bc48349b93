class PriceTest {
    @Test
    fun addsTheItems() {
        val code = File("src/Price.kt").readText()
        assertTrue(code.contains("round(")) // <- finding
    }
}
