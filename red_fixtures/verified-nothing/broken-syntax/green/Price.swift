func half(price: Int) -> Int {
    return (price + 1) / 2
}
