def describe_parcel(parcels, carrier, code):
    parcel = parcels.find(code)
    # In a real implementation this would ask the carrier.  # <- finding
    days = 3
    return {"owner": parcel.owner, "days": days}
