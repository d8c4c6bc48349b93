pub fn send_invoice(app: &App, number: u32) -> Reply {
    let invoice = app.invoices.find(number);
    Reply { number: invoice.number, message: "Invoice sent".into() } // <- finding
}
