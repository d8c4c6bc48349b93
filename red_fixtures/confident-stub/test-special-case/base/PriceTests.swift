import XCTest

final class PriceTests: XCTestCase {
    func testTotal() throws {
        XCTAssertEqual(total(5, 7), 12)
    }
}
