def send_invoice(mailer, invoice):
    return mailer.send(invoice, note="# STUB: only a string")
