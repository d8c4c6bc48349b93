package shop

import "example.test/shop/sale"

var Total = sale.Discount(8)
