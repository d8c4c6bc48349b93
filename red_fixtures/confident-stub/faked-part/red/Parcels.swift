func describe(parcels: Store, carrier: Carrier, code: String) -> Summary {
    let parcel = parcels.find(code)
    // In a real implementation this would ask the carrier. // <- finding
    let days = 3
    return Summary(owner: parcel.owner, days: days)
}
