package shop

fun discount(price: Int) = price / 2
