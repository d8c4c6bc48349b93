func sendInvoice(number: Int) -> Reply {
    let invoice = invoices.find(number)
    return Reply(invoice: invoice, message: "Invoice sent") // <- finding
}
