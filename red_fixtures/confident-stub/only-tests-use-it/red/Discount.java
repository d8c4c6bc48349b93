class Discount { // <- finding
    static int discounted(int price) {
        return price - 1;
    }
}
