fun archiveInvoice(store: Store, number: Long): Reply {
    store.archive(number)
    return Reply(success = true)
}
