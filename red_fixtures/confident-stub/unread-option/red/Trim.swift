struct Trim: ParsableCommand {
    @Option var maxLines: Int = 100 // <- finding

    func run() {
        trim(100)
    }
}
