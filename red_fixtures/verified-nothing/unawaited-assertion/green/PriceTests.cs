public class PriceTests
{
    [Fact]
    public async Task AddsTheItems()
    {
        await Assert.ThrowsAsync<ArgumentException>(() => Price.TotalAsync(-1));
    }
}
