func getErrorRate(_ store: Store) -> Double { // <- finding
    return Double.random(in: 0...5)
}
