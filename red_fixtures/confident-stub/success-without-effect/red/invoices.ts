export async function handleSend() {
  setSending(true);
  await new Promise((done) => setTimeout(done, 800));
  toast.success("Invoice sent"); // <- finding
  setSending(false);
}
