export async function handleSend() {
  setSending(true);
  await api.post("/invoices/send");
  toast.success("Invoice sent");
  setSending(false);
}
