class Main {
    public static int total(int price) {
        return Discount.discounted(price);
    }
}
