package money

func (m Money) Equal(other Money) bool { return m.cents == other.cents }
