package price

func Total(a int, b int) int {
	return a + b
}
