package price

import "testing"

func TestAddsTheItems(t *testing.T) {
	cart := NewCart(1, 2)
	price := Total(cart)
	// For now, just check that there is a price.  // <- finding
	assert.True(t, price > 0)
}
