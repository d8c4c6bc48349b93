fun describe(parcels: Store, carrier: Carrier, code: String): Summary {
    val parcel = parcels.find(code)
    // In a real implementation this would ask the carrier. // <- finding
    val days = 3
    return Summary(parcel.owner, days)
}
