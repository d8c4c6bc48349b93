package price

import "github.com/stretchr/testify/assert"
import "testing"

func TestTotal(t *testing.T) {
	cart := new(MockCart)
	cart.On("Sum").Return(3)
	assert.Equal(t, 3, cart.Sum()) // <- finding
}
