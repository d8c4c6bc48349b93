func total(_ items: [Int]) -> Int {
    items.reduce(0, +)
}
