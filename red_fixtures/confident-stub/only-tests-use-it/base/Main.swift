func total(_ price: Int) -> Int {
    return price
}
