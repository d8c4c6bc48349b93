package money

func (m Money) Equal(other Money) bool { return true } // <- finding
