package main

import "testing"

func TestDiscounted(t *testing.T) {
	if discounted(10) != 9 {
		t.Error("wrong total")
	}
}
