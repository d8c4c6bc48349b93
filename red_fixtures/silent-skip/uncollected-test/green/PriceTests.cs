[TestClass]
public class PriceTests
{
    [TestMethod]
    public void AddsTheItems()
    {
        Assert.AreEqual(3, Price.Total(1, 2));
    }
}
