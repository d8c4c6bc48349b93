class Parcels
{
    Summary Describe(IStore parcels, ICarrier carrier, string code)
    {
        var parcel = parcels.Find(code);
        var days = carrier.DaysInTransit(code);
        return new Summary(parcel.Owner, days);
    }
}
