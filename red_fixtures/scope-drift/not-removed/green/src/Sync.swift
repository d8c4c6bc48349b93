func sync() {
    let journal = log
    trace.event("start")
    trace.event("end")
}
