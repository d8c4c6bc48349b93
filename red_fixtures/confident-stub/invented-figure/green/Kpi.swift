func getErrorRate(_ store: Store) -> Double {
    return store.errors() / store.requests()
}
