package price

import "testing"

func TestTotal(t *testing.T) {
	net := 100
	gross := net + net/5
	if gross != 120 { // <- finding
		t.Error("wrong total")
	}
}
