func total(_ price: Int) -> Int {
    return discounted(price)
}
