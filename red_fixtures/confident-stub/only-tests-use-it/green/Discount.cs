public class Discount
{
    public static int Discounted(int price)
    {
        return price - 1;
    }
}
