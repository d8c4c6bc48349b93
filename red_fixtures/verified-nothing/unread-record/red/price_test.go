package price

import "testing"

func TestTotal(t *testing.T) {
	var steps []int // <- finding
	assert.Equal(t, 3, Total(1, 2, func(step int) { steps = append(steps, step) }))
}
