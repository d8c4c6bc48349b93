public class DiscountTests
{
    [Fact]
    public void TakesOneOff()
    {
        Assert.Equal(9, Discount.Discounted(10));
    }
}
