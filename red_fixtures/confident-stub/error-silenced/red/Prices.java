class Prices {
    int price(String tariff, int units) {
        try {
            return units * rateOf(tariff);
        } catch (Exception e) { // <- finding
            return 0;
        }
    }
}
