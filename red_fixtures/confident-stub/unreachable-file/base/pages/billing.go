package pages

func Billing() string {
	return "Your invoices"
}
