fun lateFee(days: Int): Int {
    if (days > 30) return 60
    return days * 2
}
