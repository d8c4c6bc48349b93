class Money {
    public boolean equals(Object other) { return other instanceof Money m && m.cents == cents; }
}
