package price

import "testing"

func TestTotal(t *testing.T) {
	if len(Items()) < 1 {
		t.Error("no items")
	}
}
