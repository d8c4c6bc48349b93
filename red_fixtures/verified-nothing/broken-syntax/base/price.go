package shop

func Half(price int) int {
	return price / 2
}
