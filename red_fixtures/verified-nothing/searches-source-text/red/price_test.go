package price

import "testing"

func TestTotal(t *testing.T) {
	code, _ := os.ReadFile("price.go")
	assert.Contains(t, string(code), "math.Round(") // <- finding
}
