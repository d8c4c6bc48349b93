class Main {
    public static int total(int price) {
        return price;
    }
}
