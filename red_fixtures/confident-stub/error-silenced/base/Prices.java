class Prices {
    int price(String tariff, int units) {
        return units * rateOf(tariff);
    }
}
