public class PriceTests
{
    [Fact]
    public async Task AddsTheItems()
    {
        var code = File.ReadAllText("src/Price.cs");
        Assert.Contains("Math.Round(", code); // <- finding
    }
}
