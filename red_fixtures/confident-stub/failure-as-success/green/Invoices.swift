func archiveInvoice(store: Store, number: Int) throws -> Reply {
    try store.archive(number)
    return Reply(success: true)
}
