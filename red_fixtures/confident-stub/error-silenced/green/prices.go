package billing

func Price(tariff string, units int) (int, error) {
	rate, err := rateOf(strings.ToUpper(tariff))
	if err != nil {
		return 0, err
	}
	return units * rate, nil
}
