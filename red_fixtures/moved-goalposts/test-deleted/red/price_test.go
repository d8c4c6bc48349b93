package price

import "testing"

func TestAdds(t *testing.T) {
	if Total(1, 2) != 3 {
		t.Error("wrong total")
	}
}
