import XCTest

final class PriceTests: XCTestCase {
    func testAdds() throws {
        XCTAssertEqual(total([1, 2]), 3)
    }

    func testRefunds() throws {
        XCTAssertEqual(total([5, -5]), 0)
    }
}
