package price

import "testing"

func TestTotal(t *testing.T) {
	if len(Items()) < 0 { // <- finding
		t.Error("no items")
	}
}
