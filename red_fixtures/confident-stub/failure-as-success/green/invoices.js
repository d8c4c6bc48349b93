export async function archiveInvoice(id) {
  await api.archiveInvoice(id);
  toast.success("Invoice archived");
}
