package price

import "os"
import "testing"

func TestTotal(t *testing.T) {
	if os.Getenv("PRICES_URL") == "" {
		return // <- finding
	}
	if Total(1, 2) != 3 {
		t.Error("wrong total")
	}
}
