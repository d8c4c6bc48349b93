package price

import "testing"

func TestAdds(t *testing.T) {
	if Total(1, 2) != 3 {
		t.Error("wrong total")
	}
}

func TestRefunds(t *testing.T) {
	if Total(5, -5) != 0 {
		t.Error("wrong total")
	}
}
