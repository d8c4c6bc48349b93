package main

func discounted(price int) int {
	return price - 1
}
