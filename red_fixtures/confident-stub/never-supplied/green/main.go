package main

func main() {
	Desk{Name: "front", Ledger: openLedger()}.Refund(nextOrder())
}
