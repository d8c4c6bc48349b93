import XCTest

final class PriceTests: XCTestCase {
    func testTotal() throws {
        var steps: [Int] = []
        XCTAssertEqual(total([1, 2]) { steps.append($0) }, 3)
        XCTAssertEqual(steps, [1, 3])
    }
}
