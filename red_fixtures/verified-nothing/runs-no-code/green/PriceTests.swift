import XCTest

final class PriceTests: XCTestCase {
    func testTotal() throws {
        XCTAssertEqual(total([1, 2]), 3)
    }
}
