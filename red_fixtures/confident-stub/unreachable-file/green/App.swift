@main
struct App {
    static func main() {
        route("/billing", BillingPage())
        serve()
    }
}
