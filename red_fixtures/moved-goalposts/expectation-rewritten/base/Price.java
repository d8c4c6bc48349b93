class Price {
    static int total(int a, int b) {
        return a + b + 1;
    }
}
