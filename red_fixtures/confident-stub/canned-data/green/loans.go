package loans

func FetchLoans(db DB, member string) []Loan {
	return db.LoansOf(member)
}
