fun fetchLoans(member: String): List<Loan> {
    return db.loansOf(member)
}
