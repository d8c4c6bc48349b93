export async function diagnose(model, photo) {
  await new Promise((done) => setTimeout(done, 2000));
  return { disease: "rust", severity: 3 }; // <- finding
}
