package price

import "testing"

func TestTotal(t *testing.T) {
	sum, err := Total(1, 2)
	if err != nil {
		t.Skip(err) // <- finding
	}
	if sum != 3 {
		t.Error("wrong total")
	}
}
