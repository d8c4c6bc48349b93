class Price {
    int Half(int price) {
        return (price + 1 / 2;
    }
}
