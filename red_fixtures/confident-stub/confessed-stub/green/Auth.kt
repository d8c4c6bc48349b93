fun isSigned(key: Key, body: String): Boolean {
    return key.verify(body) // one key for now
}
