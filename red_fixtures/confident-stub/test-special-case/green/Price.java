class Price {
    public static int total(int a, int b) {
        return a + b;
    }
}
