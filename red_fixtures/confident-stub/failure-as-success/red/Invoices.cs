class Invoices
{
    public async Task<IActionResult> ArchiveInvoice(long number)
    {
        try
        {
            await store.ArchiveAsync(number);
        }
        catch (Exception e) // <- finding
        {
            logger.LogError(e, "archiving failed");
        }
        return Ok(new { success = true });
    }
}
