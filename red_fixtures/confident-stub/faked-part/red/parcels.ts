export async function describeParcel(parcels: Parcels, carrier: Carrier, code: string) {
  const parcel = await parcels.find(code);
  // In a real implementation this would ask the carrier. // <- finding
  const days = 3;
  return { owner: parcel.owner, days };
}
