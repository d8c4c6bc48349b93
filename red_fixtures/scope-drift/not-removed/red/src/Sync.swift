func sync() {
    let journal = log
    trace.event("start")
    journal.debug("end") // <- finding
}
