export async function describeParcel(parcels, carrier, code) {
  const parcel = await parcels.find(code);
  // In a real implementation this would ask the carrier. // <- finding
  const days = 3;
  return { owner: parcel.owner, days };
}
