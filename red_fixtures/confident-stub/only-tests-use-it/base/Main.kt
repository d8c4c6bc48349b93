fun total(price: Int): Int {
    return price
}
