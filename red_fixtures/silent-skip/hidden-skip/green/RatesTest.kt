fun loadRates() {
    refresh(2)
}
