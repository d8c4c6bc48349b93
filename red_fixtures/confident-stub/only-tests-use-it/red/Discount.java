class Discount {
    static int discounted(int price) { // <- finding
        return price - 1;
    }
}
