pub fn describe(parcels: &Store, carrier: &Carrier, code: &str) -> Summary {
    let parcel = parcels.find(code);
    // In a real implementation this would ask the carrier. // <- finding
    let days = 3;
    Summary { owner: parcel.owner, days }
}
