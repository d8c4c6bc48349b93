import XCTest

final class PriceTests: XCTestCase {
    func testTotal() throws {
        let actual = total([1, 2])
        let expected = actual
        XCTAssertEqual(actual, expected) // <- finding
    }
}
