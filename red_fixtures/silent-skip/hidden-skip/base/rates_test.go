package price

import "testing"

func loadRates(t *testing.T) {
	refresh(1)
}
