fun loadRates() {
    refresh(1)
}
