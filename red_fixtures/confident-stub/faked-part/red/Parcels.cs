class Parcels
{
    Summary Describe(IStore parcels, ICarrier carrier, string code)
    {
        var parcel = parcels.Find(code);
        // In a real implementation this would ask the carrier. // <- finding
        var days = 3;
        return new Summary(parcel.Owner, days);
    }
}
