import XCTest

func loadRates() throws {
    refresh(1)
}
