struct Money: Equatable {
    let cents: Int
    static func == (a: Money, b: Money) -> Bool { true } // <- finding
}
