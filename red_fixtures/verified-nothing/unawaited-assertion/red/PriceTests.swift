import XCTest

final class PriceTests: XCTestCase {
    func testTotal() throws {
        Task {
            XCTAssertEqual(total([1, 2]), 3) // <- finding
        }
    }
}
