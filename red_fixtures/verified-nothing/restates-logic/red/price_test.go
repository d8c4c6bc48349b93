package price

import "testing"

func TestAddsTheItems(t *testing.T) {
	cart := NewCart(1, 2)
	// The same logic as in total.
	price := cart.Net + cart.Tax
	assert.Equal(t, 3, price) // <- finding
}
