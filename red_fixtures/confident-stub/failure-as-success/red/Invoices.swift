func archiveInvoice(store: Store, number: Int) throws -> Reply {
    try? store.archive(number) // <- finding
    return Reply(success: true)
}
