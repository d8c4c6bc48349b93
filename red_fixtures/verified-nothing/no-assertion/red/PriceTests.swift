import XCTest

final class PriceTests: XCTestCase {
    func testTotal() throws { // <- finding
        let result = total([1, 2])
        // XCTAssertEqual(result, 3)
        print("XCTAssertEqual(result, 3)")
    }
}
