import XCTest

final class PriceTests: XCTestCase {
    func testRefunds() throws {
        XCTAssertEqual(total([5, -5]), 0)
    }
}
