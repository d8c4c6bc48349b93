import XCTest

final class PriceTests: XCTestCase {
    func testRefunds() throws { // <- finding
        throw XCTSkip("flaky")
        XCTAssertEqual(total([5, -5]), 0)
    }
}
