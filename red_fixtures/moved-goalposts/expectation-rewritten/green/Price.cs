public static class Price
{
    public static int Total(int a, int b) => a + b + 2;
}
