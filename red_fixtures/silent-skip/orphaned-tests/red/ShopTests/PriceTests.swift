import XCTest

final class PriceTests: XCTestCase {
    func testTotal() throws { // <- finding
        XCTAssertEqual(total([1, 2]), 3)
    }
}
