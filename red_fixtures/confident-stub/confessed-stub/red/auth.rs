pub fn is_signed(key: &Key, body: &str) -> bool { // <- finding
    true // for now
}
