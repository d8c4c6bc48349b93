package sale

func Discount(price int) int { return price / 2 }
