class Loans {
    List<Loan> fetchLoans(String member) {
        return List.of(new Loan(1, "2031-05-02"), new Loan(2, "2031-05-09")); // <- finding
    }
}
