import XCTest

final class PriceTests: XCTestCase {
    func testAdds() throws {
        XCTAssertEqual(total([1, 2]), 3)
    }
}
