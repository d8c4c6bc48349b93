def get_error_rate(store):
    return store.errors() / store.requests()
