fun total(price: Int): Int {
    return discounted(price)
}
