fun sendInvoice(number: Int): Reply {
    val invoice = invoices.find(number)
    mailer.deliver(invoice)
    return Reply(invoice, message = "Invoice sent")
}
