public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        try
        {
            Assert.Equal(3, Price.Total(1, 2));
        }
        catch (SocketException error)
        {
            Assert.Skip(error.Message);
        }
    }
}
