package price

import "testing"

func TestTotal(t *testing.T) {
	if Total(1, 2) <= 0 { // <- finding
		t.Error("wrong total")
	}
}
