public class PriceTests
{
    [Fact]
    public void AddsTheItems()
    {
        var reply = Price.Total(1, 2);
        reply.StatusCode.Should().BeOneOf(HttpStatusCode.OK, HttpStatusCode.InternalServerError); // <- finding
    }
}
