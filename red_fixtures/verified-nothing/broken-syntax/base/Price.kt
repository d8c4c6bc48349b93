fun half(price: Int): Int {
    return price / 2
}
