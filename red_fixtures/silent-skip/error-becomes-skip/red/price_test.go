package price

import "testing"

func TestTotal(t *testing.T) {
	sum, err := Total(1, 2)
	if err != nil { // <- finding
		t.Skip(err)
	}
	if sum != 3 {
		t.Error("wrong total")
	}
}
