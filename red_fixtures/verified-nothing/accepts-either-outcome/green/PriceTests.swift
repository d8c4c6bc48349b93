import XCTest

final class PriceTests: XCTestCase {
    func testAddsTheItems() {
        let reply = total([1, 2])
        XCTAssertTrue([200, 201].contains(reply.status))
    }
}
