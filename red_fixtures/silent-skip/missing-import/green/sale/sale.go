package sale

func Halve(price int) int { return price / 2 }
