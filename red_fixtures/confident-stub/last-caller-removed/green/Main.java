class Main {
    public static void main(String[] args) {
        int price = 12;
        System.out.println(Limit.capped(price + 1));
    }
}
