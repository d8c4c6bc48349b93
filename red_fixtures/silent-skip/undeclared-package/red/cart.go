package shop

import "example.test/coinage" // <- finding

var Total = coinage.Cents(8)
