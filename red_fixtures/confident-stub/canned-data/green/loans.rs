pub fn fetch_loans(db: &Db, member: &str) -> Vec<Loan> {
    db.loans_of(member)
}
