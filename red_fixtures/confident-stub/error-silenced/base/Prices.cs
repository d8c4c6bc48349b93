class Prices
{
    int Price(string tariff, int units)
    {
        return units * RateOf(tariff);
    }
}
