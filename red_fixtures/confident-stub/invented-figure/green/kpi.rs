pub fn get_error_rate(store: &Store) -> f64 {
    store.errors() / store.requests()
}
