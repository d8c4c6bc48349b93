func describe(parcels: Store, carrier: Carrier, code: String) -> Summary {
    let parcel = parcels.find(code)
    let days = carrier.daysInTransit(code)
    return Summary(owner: parcel.owner, days: days)
}
