class Prices
{
    int Price(string tariff, int units)
    {
        try
        {
            return units * RateOf(tariff);
        }
        catch (Exception) // <- finding
        {
            return 0;
        }
    }
}
