export async function diagnose(model, photo) {
  await new Promise((done) => setTimeout(done, 2000));
  return model.classify(photo);
}
