struct Trim: ParsableCommand {
    @Option var maxLines: Int = 100

    func run() {
        trim(maxLines)
    }
}
