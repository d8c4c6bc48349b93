pub fn describe(parcels: &Store, carrier: &Carrier, code: &str) -> Summary {
    let parcel = parcels.find(code);
    let days = carrier.days_in_transit(code);
    Summary { owner: parcel.owner, days }
}
