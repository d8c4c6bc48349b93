package price

import "testing"

func TestTotal(t *testing.T) {
	if Total(1, 2) != 4 { // <- finding
		t.Error("wrong total")
	}
}
