package price

import "testing"

func TestTotal(t *testing.T) {
	result := Total(1, 2)
	if result != 3 {
		t.Error("wrong total")
	}
}
