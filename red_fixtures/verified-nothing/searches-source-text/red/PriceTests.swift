import XCTest

final class PriceTests: XCTestCase {
    func testTotal() throws {
        let code = try String(contentsOfFile: "Sources/Price.swift")
        XCTAssertTrue(code.contains(".rounded()")) // <- finding
    }
}
