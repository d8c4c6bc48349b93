package main

func main() {
	Desk{Name: "front"}.Refund(nextOrder())
}
