package main

type Desk struct {
	Name string
}

func (d Desk) Refund(order Order) {
	order.Repay()
}
