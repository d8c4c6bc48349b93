func add(_ a: Int, _ b: Int) -> Int { // <- finding
    return a + b
}
