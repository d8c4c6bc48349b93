import XCTest

final class DiscountTests: XCTestCase {
    func testTakesOneOff() {
        XCTAssertEqual(discounted(10), 9)
    }
}
