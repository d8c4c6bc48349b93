package price

import "os"
import "testing"

func TestTotal(t *testing.T) {
	if os.Getenv("PRICES_URL") == "" {
		t.Skip("PRICES_URL is not set")
	}
	if Total(1, 2) != 3 {
		t.Error("wrong total")
	}
}
