export async function describeParcel(parcels: Parcels, carrier: Carrier, code: string) {
  const parcel = await parcels.find(code);
  const days = await carrier.daysInTransit(code);
  return { owner: parcel.owner, days };
}
