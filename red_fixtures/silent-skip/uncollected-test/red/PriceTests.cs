[TestClass]
public class PriceTests
{
    [TestMethod]
    private void AddsTheItems() // <- finding
    {
        Assert.AreEqual(3, Price.Total(1, 2));
    }
}
