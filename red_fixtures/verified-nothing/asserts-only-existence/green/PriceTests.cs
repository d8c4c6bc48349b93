public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        var bill = new Bill(1, 2);
        Assert.Equal(3, bill.Sum);
    }
}
