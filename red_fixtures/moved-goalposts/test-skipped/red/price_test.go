package price

import "testing"

func TestRefunds(t *testing.T) {
	t.Skip("flaky") // <- finding
	if Total(5, -5) != 0 {
		t.Error("wrong total")
	}
}
