fun getErrorRate(store: Store): Double {
    return store.errors() / store.requests()
}
