package shop

import "example.test/shop/sale"

var Total = sale.Halve(8)
