import XCTest

final class PriceTests: XCTestCase {
    func testTotal() throws {
        try loadRates()
        XCTAssertEqual(total([1, 2]), 3)
    }
}
