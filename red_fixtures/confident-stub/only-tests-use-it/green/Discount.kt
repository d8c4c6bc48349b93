internal fun discounted(price: Int): Int {
    return price - 1
}
