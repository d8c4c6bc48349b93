package calc

func Add(a int, b int) int { // <- finding
	return a + b
}
