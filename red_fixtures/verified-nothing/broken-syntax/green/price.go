package shop

func Half(price int) int {
	return (price + 1) / 2
}
