import XCTest

final class PriceTests: XCTestCase {
    func testTotal() throws {
        XCTAssertEqual(total([2, 5]), 7)
    }
}
