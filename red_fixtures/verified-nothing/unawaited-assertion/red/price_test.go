package price

import "testing"

func TestTotal(t *testing.T) {
	go func() {
		assert.Equal(t, 3, Total(1, 2)) // <- finding
	}()
}
