fun main() {
    try {
        applyMigrations()
    } catch (e: SQLException) {
        println("Migration failed: ${e.message}")
        exitProcess(1)
    }
}
