public class Discount // <- finding
{
    public static int Discounted(int price)
    {
        return price - 1;
    }
}
