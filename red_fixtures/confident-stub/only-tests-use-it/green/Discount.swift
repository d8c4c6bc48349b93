func discounted(_ price: Int) -> Int {
    return price - 1
}
