import app.log as journal

fun sync() {
    trace.event("start")
    journal.debug("end") // <- finding
}
