import ArgumentParser

struct Migrate: ParsableCommand {
    func run() throws {
        do {
            try applyMigrations()
        } catch {
            print("Migration failed: \(error)")
            throw ExitCode.failure
        }
    }
}
