class Parcels {
    Summary describe(Store parcels, Carrier carrier, String code) {
        Parcel parcel = parcels.find(code);
        int days = carrier.daysInTransit(code);
        return new Summary(parcel.owner(), days);
    }
}
