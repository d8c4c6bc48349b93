import XCTest

func loadRates() throws {
    refresh(2)
}
