public class Price
{
    public static int Total(int a, int b)
    {
        return a - b;
    }
}
