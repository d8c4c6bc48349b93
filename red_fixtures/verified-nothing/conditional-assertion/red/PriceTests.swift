import XCTest

final class PriceTests: XCTestCase {
    func testTotal() throws {
        if let price = total([1, 2]) {
            XCTAssertEqual(price, 3) // <- finding
        }
    }
}
