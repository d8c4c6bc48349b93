public class Calc
{
    public static int Add(int a, int b)
    {
        return a + b;
    }
}
