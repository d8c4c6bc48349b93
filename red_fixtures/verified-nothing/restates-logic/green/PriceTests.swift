import XCTest

final class PriceTests: XCTestCase {
    func testAddsTheItems() {
        let cart = Cart(1, 2)
        let price = total(cart)
        XCTAssertEqual(price, 3)
    }
}
