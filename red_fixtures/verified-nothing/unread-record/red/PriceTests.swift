import XCTest

final class PriceTests: XCTestCase {
    func testTotal() throws {
        var steps: [Int] = [] // <- finding
        XCTAssertEqual(total([1, 2]) { steps.append($0) }, 3)
    }
}
