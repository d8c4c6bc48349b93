class Invoices
{
    public async Task<IActionResult> ArchiveInvoice(long number)
    {
        try
        {
            await store.ArchiveAsync(number);
        }
        catch (Exception e)
        {
            return StatusCode(500);
        }
        return Ok(new { success = true });
    }
}
