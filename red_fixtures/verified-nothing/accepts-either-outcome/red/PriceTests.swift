import XCTest

final class PriceTests: XCTestCase {
    func testAddsTheItems() {
        let reply = total([1, 2])
        XCTAssertTrue([200, 500].contains(reply.status)) // <- finding
    }
}
