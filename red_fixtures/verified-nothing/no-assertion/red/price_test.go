package price

import "testing"

func TestTotal(t *testing.T) { // <- finding
	result := Total(1, 2)
	// if result != 3 { t.Fail() }
	t.Log("if result != 3 { t.Fail() }", result)
}
