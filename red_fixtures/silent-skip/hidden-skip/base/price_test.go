package price

import "testing"

func TestTotal(t *testing.T) {
	loadRates(t)
	if Total(1, 2) != 3 {
		t.Error("wrong total")
	}
}
