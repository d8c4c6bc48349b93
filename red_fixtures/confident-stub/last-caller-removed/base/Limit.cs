class Limit {
    public static int Capped(int price) {
        if (price > 1000) {
            return 1000;
        }
        if (price < 0) {
            return 0;
        }
        return price;
    }
}
