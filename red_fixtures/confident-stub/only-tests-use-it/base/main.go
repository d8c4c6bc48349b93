package main

func Total(price int) int {
	return price
}
