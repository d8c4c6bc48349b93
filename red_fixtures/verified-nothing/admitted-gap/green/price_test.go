package price

import "testing"

func TestAddsTheItems(t *testing.T) {
	cart := NewCart(1, 2)
	price := Total(cart)
	// Check that nothing is added for shipping.
	assert.Equal(t, 3, price)
}
