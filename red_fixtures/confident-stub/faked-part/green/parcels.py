def describe_parcel(parcels, carrier, code):
    parcel = parcels.find(code)
    days = carrier.days_in_transit(code)
    return {"owner": parcel.owner, "days": days}
