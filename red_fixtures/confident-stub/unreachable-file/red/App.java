import pages.Billing;

class App {
    public static void main(String[] args) {
        Server.start();
    }
}
