export function billingPage() {
  return 'Your invoices';
}
