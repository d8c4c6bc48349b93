import XCTest

final class PriceTests: XCTestCase {
    func testAddsTheItems() {
        let cart = Cart(1, 2)
        // The same logic as in total.
        let price = cart.net + cart.tax
        XCTAssertEqual(price, 3) // <- finding
    }
}
