class Checkout {
    public static int total(int price) {
        return Discount.discounted(price);
    }
}
