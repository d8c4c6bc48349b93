def send_invoice(mailer, invoice):
    # TODO mailer.send(invoice)
    return {"status": "sent"}
