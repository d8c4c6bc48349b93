class Price {
    int Half(int price) {
        return price / 2;
    }
}
