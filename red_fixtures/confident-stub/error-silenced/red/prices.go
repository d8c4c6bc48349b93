package billing

func Price(tariff string, units int) (int, error) {
	rate, err := rateOf(tariff)
	if err != nil { // <- finding
		return 0, nil
	}
	return units * rate, nil
}
