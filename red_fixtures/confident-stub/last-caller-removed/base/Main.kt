fun main() {
    val price = 12
    println(capped(price))
}
