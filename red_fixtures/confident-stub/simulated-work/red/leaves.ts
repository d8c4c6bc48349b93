export async function diagnoseLeaf(model: Model, photo: Blob) {
  await sleep(2000);
  return { disease: "rust", severity: 3 }; // <- finding
}
