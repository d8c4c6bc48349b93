import XCTest

final class PriceTests: XCTestCase {
    func testTotal() throws {
        let result = total([1, 2])
        XCTAssertEqual(result, 3)
    }
}
