package pages

fun billingPage() = "Your invoices"
