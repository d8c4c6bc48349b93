func fetchLoans(member: String) -> [Loan] {
    return [Loan(id: 1, due: "2031-05-02"), Loan(id: 2, due: "2031-05-09")] // <- finding
}
