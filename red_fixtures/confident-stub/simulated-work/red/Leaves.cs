class Leaves
{
    async Task<Finding> Diagnose(byte[] photo)
    {
        await Task.Delay(2000);
        return new Finding { Disease = "rust", Severity = 3 }; // <- finding
    }
}
