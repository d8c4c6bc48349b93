fun add(a: Int, b: Int): Int { // <- finding
    return a + b
}
