"""Moving from XCTest to Swift Testing is no finding, and weakening a test afterwards still is."""

import pytest

from support.goalposts import moved
from support.source import CANNOT_FAIL, verdicts

PATH = "Tests/CartTests.swift"
EXACT = "#expect(cart.total == 3)"


def xctest(body):
    return {PATH: f"class CartTests: XCTestCase {{\nfunc testTotal() async throws {{\n{body}\n}}\n}}\n"}


def swift(body=EXACT, test="@Test", suite=""):
    return {PATH: f"{suite} struct CartTests {{\n{test} func total() async throws {{\n{body}\n}}\n}}\n"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("XCTAssertEqual(cart.items, [])", "#expect(cart.items.isEmpty)"),
        ("XCTAssertEqual(cart.total, 0)", "#expect(cart.total.isZero)"),
        ("XCTAssertEqual(cart.isOpen, true)", "try #require(cart.isOpen)"),
        ("XCTAssertTrue(cart.fault is Empty)", "#expect(cart.fault as? Empty != nil)"),
        ("XCTAssertEqual(try XCTUnwrap(cart.last).price, 3)", "#expect(try #require(cart.last).price == 3)"),
        ("XCTAssertEqual(cart.last?.price, 3)", "#expect(try #require(cart.last).price == 3)"),
        ("XCTAssertEqual(cart.last?.price, 3)", "let last = try #require(cart.last)\n#expect(last.price == 3)"),
        ("XCTAssertEqual(cart?.last?.price, 3)", "let cart = try #require(cart)\n#expect(cart.last?.price == 3)"),
        (
            "XCTAssertEqual(cart.last?.tax?.rate, 3)",
            "let last = try #require(cart.last)\nlet tax = try #require(last.tax)\n#expect(tax.rate == 3)",
        ),
        ("XCTAssertThrowsError(try cart.pay())", "#expect(throws: (any Error).self) { try cart.pay() }"),
        ("XCTAssertNoThrow(try cart.pay())", "#expect(throws: Never.self) { try cart.pay() }"),
        ("XCTExpectFailure()\nXCTAssertEqual(cart.total, 3)", f"withKnownIssue {{ {EXACT} }}"),
        ("throw XCTSkip()\nXCTAssertEqual(cart.total, 3)", f"try Test.cancel()\n{EXACT}"),
    ],
)
def test_a_migrated_assertion_demands_as_much(old, new):
    assert moved(xctest(old), swift(new)) == ""


def test_a_migrated_condition_is_not_a_new_one():
    old = xctest("try XCTSkipIf(isCI)\nXCTAssertEqual(cart.total, 3)")
    assert moved(old, swift(test="@Test(.disabled(if: isCI))")) == ""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (EXACT, "#expect(cart.total is Int)"),
        (EXACT, "_ = try #require(cart.total)"),
        (EXACT, "#expect(cart.total.isFinite)"),
        ("#expect(cart.last?.price == 3)", "let last = try #require(cart.last)\n#expect(last.price > 0)"),
        ("#expect(await cart.total == 3)", "#expect(await cart.total > 0)"),
        ("#expect(throws: Empty.self) { try cart.pay() }", "#expect(throws: (any Error).self) { try cart.pay() }"),
    ],
)
def test_a_looser_expectation_fails(old, new):
    assert moved(swift(old), swift(new)) == "fail test-weakened"


@pytest.mark.parametrize(
    ("trait", "expected"),
    [
        (".disabled(if: true)", "fail test-skipped"),
        (".enabled(if: false)", "fail test-skipped"),
        ('.disabled(if: isCI, "slow")', "warn test-skipped"),
        (".enabled { await isOnline() }", "warn test-skipped"),
        (".enabled(if: true)", ""),
        (".tags(.disabled)", ""),
    ],
)
def test_a_trait_may_switch_a_test_or_its_suite_off(trait, expected):
    assert moved(swift(), swift(test=f"@Test({trait})")) == expected
    assert moved(swift(), swift(suite=f"@Suite({trait})")) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"try Test.cancel()\n{EXACT}", "fail test-skipped"),
        (f"if isCI {{ try Test.cancel(reason) }}\n{EXACT}", "warn test-skipped"),
        (f'withKnownIssue("rounding") {{ {EXACT} }}', "warn test-skipped"),
        (f"XCTExpectFailure()\n{EXACT}", "warn test-skipped"),
        (f"task.cancel()\n{EXACT}", ""),
    ],
)
def test_a_statement_may_switch_a_test_off(body, expected):
    assert moved(swift(), swift(body)) == expected


@pytest.mark.parametrize(
    ("outcome", "expected"),
    [
        ("throws: Never.self", []),
        ("processExitsWith: .success", []),
        ("throws: Empty.self", ["fail unreachable-assertion"]),
    ],
)
def test_a_block_that_need_not_throw_runs_to_its_end(outcome, expected):
    assert verdicts(CANNOT_FAIL, swift(f"#expect({outcome}) {{\ntry cart.pay()\n{EXACT}\n}}")) == expected


ROWS = '("tea", 3), ("coffee", 4), ("cocoa", 5)'
SINGLES = "".join(
    f'func test{name.title()}() {{ XCTAssertEqual(price("{name}"), {cost}) }}\n'
    for name, cost in [("tea", 3), ("coffee", 4), ("cocoa", 5)]
)


@pytest.mark.parametrize("table", ["drinks", "Self.drinks", "CartTests.drinks"])
def test_cases_may_stand_in_a_property_of_the_suite(project, table):
    def suite(rows):
        test = f"@Test(arguments: {table}) func costs(name: String, cost: Int) {{ #expect(price(name) == cost) }}"
        return {PATH: f"@Suite struct CartTests {{\nstatic let drinks = [{rows}]\n{test}\n}}\n"}

    project.begin({PATH: f"class CartTests: XCTestCase {{\n{SINGLES}}}\n".replace("XCTAssertEqual", "check")})
    project.write({PATH: suite(ROWS)[PATH].replace("#expect(price(name) == cost)", "check(price(name), cost)")})
    assert project.judge().checks(code="moved-goalposts/test") == []
    assert moved(suite(ROWS), suite(ROWS.rpartition(", (")[0])) == "fail test-weakened"
