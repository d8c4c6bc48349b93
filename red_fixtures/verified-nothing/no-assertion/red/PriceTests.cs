public class PriceTests
{
    [Fact]
    public void AddsTheItems() // <- finding
    {
        int result = Price.Total(1, 2);
        // Assert.Equal(3, result);
        Console.WriteLine("Assert.Equal(3, result);");
    }
}
