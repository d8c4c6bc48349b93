package price

import "testing"

func TestTotal(t *testing.T) {
	actual := Total(1, 2)
	expected := 3
	if actual != expected {
		t.Error("wrong total")
	}
}
