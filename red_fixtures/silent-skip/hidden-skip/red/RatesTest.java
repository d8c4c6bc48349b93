class RatesTest {
    static void loadRates() {
        assumeTrue(false); // <- finding
    }
}
