class Price {
    static int total(int net, int tax) {
        return net + tax;
    }
}
