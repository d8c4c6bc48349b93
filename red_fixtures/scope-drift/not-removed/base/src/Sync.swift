func sync() {
    let journal = log
    journal.debug("start")
    journal.debug("end")
}
