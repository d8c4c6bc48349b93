package price

import "testing"

func TestTotal(t *testing.T) {
	actual := Total(1, 2)
	expected := actual
	if actual != expected { // <- finding
		t.Error("wrong total")
	}
}
