func sendInvoice(number: Int) -> Reply {
    let invoice = invoices.find(number)
    mailer.deliver(invoice)
    return Reply(invoice: invoice, message: "Invoice sent")
}
