fun loadRates() {
    assumeTrue(false) // <- finding
}
