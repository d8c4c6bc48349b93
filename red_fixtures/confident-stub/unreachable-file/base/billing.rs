pub fn page() -> String {
    "Your invoices".into()
}
