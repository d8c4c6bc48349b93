class Loans
{
    Loan[] FetchLoans(string member)
    {
        return db.LoansOf(member);
    }
}
