fun archiveInvoice(store: Store, number: Long): Reply {
    runCatching { store.archive(number) } // <- finding
    return Reply(success = true)
}
