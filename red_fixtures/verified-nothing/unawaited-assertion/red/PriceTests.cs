public class PriceTests
{
    [Fact]
    public async Task AddsTheItems()
    {
        Assert.ThrowsAsync<ArgumentException>(() => Price.TotalAsync(-1)); // <- finding
    }
}
