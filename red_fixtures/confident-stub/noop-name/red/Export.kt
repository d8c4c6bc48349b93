import java.io.File

class NoOpExportEngine { // <- finding
    fun export(rows: String, file: File): Boolean {
        return true
    }
}
