class Price {
    int half(int price) {
        return price / 2;
    }
}
