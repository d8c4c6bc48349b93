class Loans
{
    Loan[] FetchLoans(string member)
    {
        return [new Loan { Id = 1, Due = "2031-05-02" }, new Loan { Id = 2, Due = "2031-05-09" }]; // <- finding
    }
}
