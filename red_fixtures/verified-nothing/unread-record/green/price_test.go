package price

import "testing"

func TestTotal(t *testing.T) {
	var steps []int
	assert.Equal(t, 3, Total(1, 2, func(step int) { steps = append(steps, step) }))
	assert.Equal(t, []int{1, 3}, steps)
}
