fun total(a: Int, b: Int) = a + b + 1
