package main

func discounted(price int) int { // <- finding
	return price - 1
}
