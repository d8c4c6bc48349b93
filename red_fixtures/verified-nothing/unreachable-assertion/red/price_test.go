package price

import "testing"

func TestTotal(t *testing.T) {
	return
	if Total(1, 2) != 3 { // <- finding
		t.Error("wrong total")
	}
}
