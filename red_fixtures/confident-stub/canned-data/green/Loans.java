class Loans {
    List<Loan> fetchLoans(String member) {
        return db.loansOf(member);
    }
}
