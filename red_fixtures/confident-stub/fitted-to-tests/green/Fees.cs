class Fees
{
    static int LateFee(int days)
    {
        days = Math.Min(days, 30);
        return days * 2;
    }
}
