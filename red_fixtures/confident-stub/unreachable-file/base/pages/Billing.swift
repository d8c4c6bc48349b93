struct BillingPage {
    let title = "Your invoices"
}
