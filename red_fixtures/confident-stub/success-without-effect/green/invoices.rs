pub fn send_invoice(app: &App, number: u32) -> Reply {
    let invoice = app.invoices.find(number);
    app.mailer.deliver(&invoice);
    Reply { number: invoice.number, message: "Invoice sent".into() }
}
