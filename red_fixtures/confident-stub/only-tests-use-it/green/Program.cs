public class Program
{
    public static int Total(int price)
    {
        return Discount.Discounted(price);
    }
}
