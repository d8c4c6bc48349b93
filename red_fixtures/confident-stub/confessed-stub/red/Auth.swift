func isSigned(_ key: Key, _ body: String) -> Bool { // <- finding
    return true // for now
}
