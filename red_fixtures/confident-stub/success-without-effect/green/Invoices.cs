class Invoices
{
    IActionResult SendInvoice(int number)
    {
        var invoice = invoices.Find(number);
        mailer.Deliver(invoice);
        return Ok(new { invoice, message = "Invoice sent" });
    }
}
