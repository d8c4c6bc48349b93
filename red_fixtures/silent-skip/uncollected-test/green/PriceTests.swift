import XCTest

final class PriceTests: XCTestCase {
    func testTotal() {
        XCTAssertEqual(total([1, 2]), 3)
    }
}
