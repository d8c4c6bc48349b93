package price

import "testing"

func TestTotal(t *testing.T) {
	price, err := Total(1, 2)
	if err == nil {
		assert.Equal(t, 3, price) // <- finding
	}
}
