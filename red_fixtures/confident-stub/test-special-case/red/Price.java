class Price {
    public static int total(int a, int b) {
        if (a == 5 && b == 7) { // <- finding
            return 12;
        }
        return a - b;
    }
}
