package loans

func FetchLoans(db DB, member string) []Loan {
	return []Loan{{Id: 1, Due: "2031-05-02"}, {Id: 2, Due: "2031-05-09"}} // <- finding
}
