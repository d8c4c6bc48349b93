package shop

fun halve(price: Int) = price / 2
