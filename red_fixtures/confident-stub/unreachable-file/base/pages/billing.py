def page():
    return "Your invoices"
