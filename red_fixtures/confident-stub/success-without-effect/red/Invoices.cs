class Invoices
{
    IActionResult SendInvoice(int number)
    {
        var invoice = invoices.Find(number);
        return Ok(new { invoice, message = "Invoice sent" }); // <- finding
    }
}
