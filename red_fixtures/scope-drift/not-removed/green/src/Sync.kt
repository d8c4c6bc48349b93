import app.log as journal

fun sync() {
    trace.event("start")
    trace.event("end")
}
