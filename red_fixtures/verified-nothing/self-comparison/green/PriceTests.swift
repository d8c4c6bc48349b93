import XCTest

final class PriceTests: XCTestCase {
    func testTotal() throws {
        let actual = total([1, 2])
        let expected = 3
        XCTAssertEqual(actual, expected)
    }
}
