import XCTest

final class CartTests: XCTestCase {
    func testEmpty() throws {
        XCTAssertEqual(total([]), 0)
    }
}
