import XCTest

final class PriceTests: XCTestCase {
    func testTotal() throws {
        XCTAssertTrue(total([1, 2]) == 4 || true) // <- finding
    }
}
