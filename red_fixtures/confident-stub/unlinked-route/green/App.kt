import pages.billingPage

fun app(nav: NavHostController) = NavHost(nav, "/home") {
    composable("/billing") { billingPage() }
    composable("/home") { MenuEntry("Billing") { nav.navigate("/billing") } }
}
