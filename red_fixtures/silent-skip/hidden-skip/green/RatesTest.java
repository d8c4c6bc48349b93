class RatesTest {
    static void loadRates() {
        refresh(2);
    }
}
