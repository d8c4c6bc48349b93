func fetchLoans(member: String) -> [Loan] {
    return db.loans(of: member)
}
