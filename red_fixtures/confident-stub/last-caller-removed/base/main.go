package main

func main() {
	price := 12
	println(capped(price))
}
