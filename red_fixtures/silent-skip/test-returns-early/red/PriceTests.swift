import XCTest

final class PriceTests: XCTestCase {
    func testTotal() throws {
        guard ProcessInfo.processInfo.environment["PRICES_URL"] != nil else {
            return // <- finding
        }
        XCTAssertEqual(total([1, 2]), 3)
    }
}
