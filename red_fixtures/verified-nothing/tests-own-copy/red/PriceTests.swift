import XCTest

func total(_ items: [Int]) -> Int { // <- finding
    items.reduce(0) { $0 + $1 }
}

final class PriceTests: XCTestCase {
    func testTotal() {
        XCTAssertEqual(total([1, 2]), 3)
    }
}
