import XCTest

final class PriceTests: XCTestCase {
    func testTotal() throws {
        guard ProcessInfo.processInfo.environment["PRICES_URL"] != nil else {
            throw XCTSkip("PRICES_URL is not set")
        }
        XCTAssertEqual(total([1, 2]), 3)
    }
}
