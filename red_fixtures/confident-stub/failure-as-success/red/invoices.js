export async function archiveInvoice(id) {
  await api.archiveInvoice(id).catch(() => null); // <- finding
  toast.success("Invoice archived");
}
