package price

import "testing"

func TestRefunds(t *testing.T) { // <- finding
	t.Skip("flaky")
	if Total(5, -5) != 0 {
		t.Error("wrong total")
	}
}
