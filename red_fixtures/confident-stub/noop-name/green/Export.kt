import java.io.File

// class NoOpExportEngine
const val REPLACES = "class NoOpExportEngine"

class CsvExportEngine {
    fun export(rows: String, file: File): Boolean {
        file.writeText(rows)
        return true
    }
}
