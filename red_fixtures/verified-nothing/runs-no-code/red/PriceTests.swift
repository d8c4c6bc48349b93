import XCTest

final class PriceTests: XCTestCase {
    func testTotal() throws {
        let net = 100
        let gross = net + net / 5
        XCTAssertEqual(gross, 120) // <- finding
    }
}
