package fees

func LateFee(days int) int {
	days = min(days, 30)
	return days * 2
}
