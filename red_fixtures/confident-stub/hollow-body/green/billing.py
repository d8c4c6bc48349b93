def send_invoice(mailer, invoice):
    mailer.send(invoice)
    return {"status": "sent"}
