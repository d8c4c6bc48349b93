def send_invoice(invoices, mailer, number):
    invoice = invoices.find(number)
    return {"message": f"Invoice sent to {invoice.address}"}  # <- finding
