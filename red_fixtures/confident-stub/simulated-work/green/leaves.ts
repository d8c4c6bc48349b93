export async function diagnoseLeaf(model: Model, photo: Blob) {
  await sleep(2000);
  return model.classify(photo);
}
