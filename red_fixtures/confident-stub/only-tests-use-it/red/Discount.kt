internal fun discounted(price: Int): Int { // <- finding
    return price - 1
}
