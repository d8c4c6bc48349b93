def send_invoice(mailer, invoice):
    # STUB: the mail service is not ready
    return True
