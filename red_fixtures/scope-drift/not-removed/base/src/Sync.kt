import app.log as journal

fun sync() {
    journal.debug("start")
    journal.debug("end")
}
