pub fn is_signed(key: &Key, body: &str) -> bool {
    key.verify(body) // one key for now
}
