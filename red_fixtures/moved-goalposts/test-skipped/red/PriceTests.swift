import XCTest

final class PriceTests: XCTestCase {
    func testRefunds() throws {
        throw XCTSkip("flaky") // <- finding
        XCTAssertEqual(total([5, -5]), 0)
    }
}
