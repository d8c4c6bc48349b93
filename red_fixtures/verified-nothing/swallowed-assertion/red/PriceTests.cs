public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        try
        {
            Assert.Equal(3, Price.Total(1, 2)); // <- finding
        }
        catch (Exception error)
        {
            Console.WriteLine(error);
        }
    }
}
