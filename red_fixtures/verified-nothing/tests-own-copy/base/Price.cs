public class Price
{
    public static int Total(int net, int tax)
    {
        return net + tax;
    }
}
