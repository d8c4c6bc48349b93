package pages;

public class Billing {
    public static String page() {
        return "Your invoices";
    }
}
