import XCTest

final class PriceTests: XCTestCase {
    func testTotal() throws {
        total([1, 2]) == 4 // <- finding
    }
}
