export async function describeParcel(parcels, carrier, code) {
  const parcel = await parcels.find(code);
  const days = await carrier.daysInTransit(code);
  return { owner: parcel.owner, days };
}
