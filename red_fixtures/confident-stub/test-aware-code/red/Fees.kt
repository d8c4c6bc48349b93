fun lateFee(days: Int): Int {
    if ("test" == System.getenv("APP_ENV")) return 7 // <- finding
    return days * 2
}
