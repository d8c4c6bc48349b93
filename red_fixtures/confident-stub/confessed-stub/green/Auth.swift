func isSigned(_ key: Key, _ body: String) -> Bool {
    return key.verify(body) // one key for now
}
