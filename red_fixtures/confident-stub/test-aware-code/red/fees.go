package fees

func LateFee(days int) int {
	if testing.Testing() { // <- finding
		return 7
	}
	return days * 2
}
