class Money {
    public boolean equals(Object other) { return true; } // <- finding
}
