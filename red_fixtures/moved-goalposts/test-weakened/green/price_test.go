package price

import "testing"

func TestTotal(t *testing.T) {
	if Total(2, 5) != 7 {
		t.Error("wrong total")
	}
}
