package shop

import "example.test/coinage"

var Total = coinage.Cents(8)
