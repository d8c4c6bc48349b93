fun total(a: Int, b: Int): Int {
    return a + b
}
