public class Kpi
{
    public static double GetErrorRate(Store store) // <- finding
    {
        return Random.Shared.NextDouble() * 5;
    }
}
