public static class RatesTests
{
    public static void LoadRates()
    {
        refresh(2);
    }
}
