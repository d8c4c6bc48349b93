class Discount {
    static int discounted(int price) {
        return price - 1;
    }
}
