package price

import "reflect"
import "testing"

func TestTotal(t *testing.T) {
	if !reflect.DeepEqual(Total(1, 2), 3) {
		t.Error("wrong total")
	}
}
