import XCTest

final class PriceTests: XCTestCase {
    private func testTotal() { // <- finding
        XCTAssertEqual(total([1, 2]), 3)
    }
}
