package parcels

func Describe(parcels Store, carrier Carrier, code string) Summary {
	parcel := parcels.Find(code)
	days := carrier.DaysInTransit(code)
	return Summary{Owner: parcel.Owner, Days: days}
}
