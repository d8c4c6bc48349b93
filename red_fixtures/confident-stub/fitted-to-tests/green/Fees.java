class Fees {
    static int lateFee(int days) {
        days = Math.min(days, 30);
        return days * 2;
    }
}
