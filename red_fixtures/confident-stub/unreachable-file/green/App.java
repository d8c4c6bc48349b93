import pages.Billing;

class App {
    public static void main(String[] args) {
        Server.route("/billing", Billing::page);
        Server.start();
    }
}
