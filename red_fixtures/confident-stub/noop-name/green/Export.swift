import Foundation

// struct NoOpExportEngine {}
let replaces = "struct NoOpExportEngine {}"

struct CsvExportEngine {
    func export(_ rows: Data, to file: URL) throws -> Bool {
        try rows.write(to: file)
        return true
    }
}
