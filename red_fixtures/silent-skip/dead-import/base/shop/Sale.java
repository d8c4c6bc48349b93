package shop;

public class Sale {
    public static int halve(int price) { return price / 2; }
}
