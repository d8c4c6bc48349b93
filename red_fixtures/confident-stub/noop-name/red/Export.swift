import Foundation

struct NoOpExportEngine { // <- finding
    func export(_ rows: Data, to file: URL) throws -> Bool {
        return true
    }
}
