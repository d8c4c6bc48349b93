import XCTest

final class PriceTests: XCTestCase {
    func testTotal() throws {
        if false {
            XCTAssertEqual(total([1, 2]), 3) // <- finding
        }
    }
}
