import pages.billingPage

fun main() = serve {
    get("/billing") { billingPage() }
}
