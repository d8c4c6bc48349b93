import pages.billingPage

fun main() = serve {
}
