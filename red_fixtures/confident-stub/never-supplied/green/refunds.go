package main

type Desk struct {
	Name   string
	Ledger Ledger
}

func (d Desk) Refund(order Order) {
	order.Repay()
	if d.Ledger != nil {
		d.Ledger.Record(order)
	}
}
