import XCTest

final class PriceTests: XCTestCase {
    func testRefunds() throws {
        continueAfterFailure = false
        XCTAssertEqual(total([5, -5]), 0)
    }
}
