package price

import "reflect"
import "testing"

func TestTotal(t *testing.T) {
	reflect.DeepEqual(Total(1, 2), 4) // <- finding
}
