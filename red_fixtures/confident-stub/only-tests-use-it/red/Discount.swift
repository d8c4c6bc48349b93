func discounted(_ price: Int) -> Int { // <- finding
    return price - 1
}
