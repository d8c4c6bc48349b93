public class PriceTests
{
    [Fact]
    public async Task AddsTheItems()
    {
        var steps = new List<int>();
        Assert.Equal(3, Price.Total(1, 2, step => steps.Add(step)));
        Assert.Equal(2, steps.Count);
    }
}
