fun isSigned(key: Key, body: String): Boolean { // <- finding
    return true // for now
}
