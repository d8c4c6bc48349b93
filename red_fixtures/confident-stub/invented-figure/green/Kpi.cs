public class Kpi
{
    public static double GetErrorRate(Store store)
    {
        return store.Errors() / store.Requests();
    }
}
