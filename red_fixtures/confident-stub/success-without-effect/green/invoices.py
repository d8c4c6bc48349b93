def send_invoice(invoices, mailer, number):
    invoice = invoices.find(number)
    mailer.deliver(invoice)
    return {"message": f"Invoice sent to {invoice.address}"}
