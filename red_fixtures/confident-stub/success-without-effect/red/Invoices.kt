fun sendInvoice(number: Int): Reply {
    val invoice = invoices.find(number)
    return Reply(invoice, message = "Invoice sent") // <- finding
}
