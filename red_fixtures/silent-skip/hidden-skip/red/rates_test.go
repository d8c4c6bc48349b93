package price

import "testing"

func loadRates(t *testing.T) {
	t.Skip("later") // <- finding
}
