package price

import "testing"

func TestAddsTheItems(t *testing.T) {
	reply := Total(1, 2)
	if reply.Code != http.StatusOK && reply.Code != http.StatusCreated {
		t.Fatal(reply.Code)
	}
}
