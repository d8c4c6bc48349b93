public class Calc
{
    public static int Add(int a, int b) // <- finding
    {
        return a + b;
    }
}
