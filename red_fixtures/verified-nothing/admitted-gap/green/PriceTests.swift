import XCTest

final class PriceTests: XCTestCase {
    func testAddsTheItems() {
        let cart = Cart(1, 2)
        let price = total(cart)
        // Check that nothing is added for shipping.
        XCTAssertEqual(price, 3)
    }
}
