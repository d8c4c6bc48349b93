package price

import "testing"

func TestTotal(t *testing.T) {
	if Total(5, 7) != 12 {
		t.Error("wrong total")
	}
}
