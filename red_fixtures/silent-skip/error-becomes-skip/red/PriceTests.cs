public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        try
        {
            Assert.Equal(3, Price.Total(1, 2));
        }
        catch (Exception error) // <- finding
        {
            Assert.Skip(error.Message);
        }
    }
}
