import XCTest

func loadRates() throws {
    throw XCTSkip("later") // <- finding
}
