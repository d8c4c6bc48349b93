class Checkout {
    public static int total(int price) {
        return price;
    }
}
