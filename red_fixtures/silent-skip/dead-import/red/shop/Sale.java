package shop;

public class Sale {
    public static int discount(int price) { return price / 2; }
}
