class Price {
    int half(int price) {
        return (price + 1) / 2;
    }
}
