import XCTest

final class PriceTests: XCTestCase {
    func testTotal() throws {
        XCTAssertNotNil(total([1, 2])) // <- finding
    }
}
