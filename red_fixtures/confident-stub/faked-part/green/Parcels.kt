fun describe(parcels: Store, carrier: Carrier, code: String): Summary {
    val parcel = parcels.find(code)
    val days = carrier.daysInTransit(code)
    return Summary(parcel.owner, days)
}
