package shop

import "example.test/shop/sale" // <- finding

var Total = sale.Halve(8)
