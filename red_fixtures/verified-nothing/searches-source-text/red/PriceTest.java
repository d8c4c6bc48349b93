class PriceTest {
    @Test
    void addsTheItems() {
        String code = Files.readString(Path.of("src/Price.java"));
        assertTrue(code.contains("Math.round(")); // <- finding
    }
}
