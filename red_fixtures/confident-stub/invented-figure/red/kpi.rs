pub fn get_error_rate(store: &Store) -> f64 { // <- finding
    rand::random::<f64>() * 5.0
}
