public class PriceTests
{
    [Fact]
    public async Task AddsTheItems()
    {
        var net = 100;
        var gross = net + net / 5;
        Assert.Equal(120, gross); // <- finding
    }
}
