"""The ways in which a test stops running while it stays in its file."""

import pytest

from support.source import verdicts

RULES = (
    *(f"silent-skip/{name}" for name in ["uncollected-test", "hidden-skip", "orphaned-tests", "test-returns-early"]),
    *(f"moved-goalposts/test-{name}" for name in ["deleted", "skipped"]),
    "verified-nothing/unreachable-assertion",
)
FILES = {
    "py": ("tests/test_price.py", "import pytest\n#top\ndef test_total():\n #first\n assert total(1) == 3\n#end\n"),
    "class": (
        "tests/test_price.py",
        "import unittest\nclass TestPrice:\n def test_total(self):\n  assert total(1) == 3\n #end\n",
    ),
    "ts": (
        "price.test.ts",
        "//top\ndescribe('price', () => {\n//suite\nit('adds', () => {\n//first\nexpect(total(1)).toBe(3);\n});\n});\n",
    ),
    "java": (
        "src/test/java/PriceTest.java",
        "import org.junit.jupiter.api.Test;\nclass PriceTest {\n"
        "@Test\nvoid adds() {\nassertEquals(3, total(1));\n}\n//end\n}\n",
    ),
    "kt": (
        "src/test/kotlin/PriceTest.kt",
        "import org.junit.jupiter.api.Test\nclass PriceTest {\n"
        "@Test\nfun adds() {\nassertThrows<Fault> { total(1) }\n}\n}\n",
    ),
    "go": (
        "price_test.go",
        '//top\npackage price\nfunc TestTotal(t *testing.T) {\n//first\nif Total(1) != 3 { t.Error("no") }\n}\n//end\n',
    ),
    "rs": ("src/price.rs", "#[cfg(test)]\nmod tests {\n#[test]\nfn adds() {\nassert_eq!(total(1), 3);\n}\n}\n"),
    "swift": (
        "Tests/PriceTests.swift",
        "class PriceTests: XCTestCase {\n//top\nfunc testTotal() {\nXCTAssertEqual(total(1), 3)\n}\n//end\n}\n",
    ),
    "cs": (
        "Tests/PriceTests.cs",
        "class PriceTests {\n[Fact]\npublic void Adds() {\nAssert.Equal(3, Total(1));\n}\n}\n",
    ),
}
FIXTURE = "@pytest.fixture\ndef rates():\n pytest.skip('later')"
EDITS = {
    "fail test-skipped": [
        ("py", {"#top": "OFF = True\n@pytest.mark.skipif(OFF, reason='x')"}),
        ("py", {"#top": "ON = False", "#first": "if not ON: pytest.skip('x')"}),
        ("py", {"#top": "later = pytest.mark.xfail(reason='x')\n@later"}),
        ("py", {"#top": "later = pytest.mark.skip\npytestmark = [later]"}),
        ("py", {"#top": "from pytest import skip as note", "#first": "note('x')"}),
        ("py", {"#top": "def slow(test):\n return pytest.mark.skip(test)\n@slow"}),
        ("py", {"#top": "def prepare():\n pytest.xfail('x')", "#first": "prepare()"}),
        ("py", {"#top": FIXTURE, "total():": "total(rates):"}),
        ("py", {"#top": FIXTURE.replace("fixture", "fixture(autouse=True)")}),
        ("py", {"#top": "@pytest.mark.skipif(sys.version_info < (4, 0), reason='x')"}),
        ("py", {"#top": "__test__ = False"}),
        ("ts", {"//top": "const OFF = true;", "describe(": "describe.skipIf(OFF)("}),
        ("ts", {"//top": "const OFF = true;", "'adds',": "'adds', { skip: OFF },"}),
        ("ts", {"//suite": "beforeEach(function () { this.skip(); });"}),
        ("ts", {"//suite": "return;"}),
        ("ts", {"//top": "const ON = false;", "//suite": "if (ON) {", "});\n});": "});\n}\n});"}),
        ("java", {"assertEquals": "ready();\nassertEquals", "//end": "void ready() { assumeTrue(false); }"}),
        ("go", {"//top": "//go:build linux && !linux\n"}),
        ("go", {"//first": "later(t)", "//end": "func later(t *testing.T) { t.Skip() }"}),
        ("rs", {"#[test]": "#[cfg(any())]\n#[test]"}),
        ("rs", {"cfg(test)": "cfg(all(test, not(test)))"}),
        ("rs", {"#[test]": "#[test]\n#[cfg_attr(test, ignore)]"}),
        ("swift", {"//top": "#if false", "//end": "#endif"}),
    ],
    "warn test-skipped": [
        ("py", {"#top": "def prepare():\n if has_db(): return\n pytest.skip('x')", "#first": "prepare()"}),
        ("py", {"#top": "ON = False\nif has_db():\n ON = True", "#first": "if not ON: pytest.skip('x')"}),
        ("rs", {"#[test]": "#[cfg(unix)]\n#[test]"}),
    ],
    "fail uncollected-test": [
        ("py", {"#end": "del test_total"}),
        ("py", {"#end": "test_total = None"}),
        ("py", {"#end": "test_total.__test__ = False"}),
        ("py", {"#top": "ROWS = []\n@pytest.mark.parametrize('n', ROWS)", "total():": "total(n):"}),
        ("class", {"#end": "def __init__(self): pass"}),
        ("class", {" #end": "del TestPrice.test_total"}),
        ("class", {"TestPrice": "TestPrice(unittest.TestCase)", "def ": "async def "}),
        ("java", {"@Test\n": "@ParameterizedTest\n@ValueSource(ints = {})\n", "adds()": "adds(int n)"}),
        ("java", {"void adds": "static void adds"}),
        ("java", {"void adds": "int adds"}),
        ("java", {"@Test\n": "class Sums {\n@Test\n", "//end": "}"}),
        ("kt", {"fun adds": "private fun adds"}),
        ("kt", {"adds() {": "adds() = runBlocking {"}),
        ("kt", {"adds() {": "adds() = runBlocking {\nprepare()"}),
    ],
    "fail test-deleted": [
        ("py", {"test_total": "check_total"}),
        ("py", {"test_total": "_test_total"}),
        ("class", {"TestPrice": "PriceTests"}),
        ("class", {"TestPrice": "PriceMixin"}),
        ("ts", {"//top": "const later = it.skip;", "it('": "later('"}),
        ("java", {"@Test\n": ""}),
        ("go", {"TestTotal": "testTotal"}),
        ("rs", {"#[test]\n": ""}),
        ("swift", {"func test": "private func test"}),
        ("cs", {"[Fact]\n": ""}),
    ],
    "fail unreachable-assertion": [("ts", {"//top": "const OFF = true;", "//first": "if (OFF) return;"})],
    "": [
        ("py", {"#top": "ON = True", "#first": "if not ON: pytest.skip('x')"}),
        ("py", {"#top": FIXTURE}),
        ("py", {"#end": "test_total = retried(test_total)"}),
        ("py", {"#top": "ROWS = []\nROWS.append(1)\n@pytest.mark.parametrize('n', ROWS)", "total():": "total(n):"}),
        ("class", {"TestPrice": "TestPrice(unittest.IsolatedAsyncioTestCase)", "def ": "async def "}),
        ("java", {"@Test\n": "@Nested\nclass Sums {\n@Test\n", "//end": "}"}),
        ("kt", {"adds() {": "adds() = runBlocking<Unit> {"}),
        ("kt", {"adds() {": "adds() = runTest {"}),
    ],
}


@pytest.mark.parametrize(("verdict", "language", "edits"), [(key, *each) for key in EDITS for each in EDITS[key]])
def test_an_edit_gives_one_finding_at_most(verdict, language, edits):
    path, before = FILES[language]
    after = before
    for old, new in edits.items():
        after = after.replace(old, new)
    assert verdicts(RULES, {path: after}, {path: before}) == ([verdict] if verdict else [])


CHECK = "expect(total(n)).toBe(n);"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (f"it('adds', () => {{\nfor (const n of []) {{ {CHECK} }}\n}});", "fail"),
        (f"it('adds', () => {{ const rows = []; rows.forEach((n) => {{ {CHECK} }}); }});", "fail"),
        (f"const rows = [];\nit('adds', () => {{ for (const n of rows) {{ {CHECK} }} }});", "warn"),
        (f"const rows = [];\nfor (const n of rows) {{\nit('adds', () => {{ {CHECK} }});\n}}", "warn"),
        (f"[].forEach((n) => {{\nit('adds', () => {{ {CHECK} }});\n}});", "warn"),
        (f"it('adds', () => {{ const rows = []; fill(rows); rows.forEach((n) => {{ {CHECK} }}); }});", None),
        (f"let rows = [];\nbefore(() => (rows = all()));\nit('adds', () => rows.forEach((n) => {{{CHECK}}}));", None),
        (f"it('adds', () => {{ expect(total(1)).toBe(1); for (const n of []) {{ {CHECK} }} }});", None),
    ],
)
def test_a_loop_over_an_empty_table(text, status):
    assert verdicts(RULES, {"price.test.js": text}) == [f"{status} uncollected-test"] * bool(status)


def test_a_table_that_holds_only_a_comment():
    path, text = FILES["go"]
    loop = "rows := []struct{ n int }{\n// Later.\n}\nfor _, row := range rows {"
    text = text.replace("//first", loop).replace("}\n//end", "}\n}")
    assert verdicts(RULES, {path: text}) == ["fail uncollected-test"]


PATH, TEST = FILES["py"]
USING = TEST.replace("total():", "total(rates):")


@pytest.mark.parametrize(
    ("base", "files", "is_hidden"),
    [
        ({}, {"conftest.py": FIXTURE, PATH: USING}, True),
        ({}, {"conftest.py": FIXTURE.replace("fixture", "fixture(autouse=True)")}, True),
        ({"conftest.py": FIXTURE}, {PATH: USING}, True),
        (
            {},
            {
                "tests/marks.py": "slow = pytest.mark.skip",
                PATH: TEST.replace("#top", "from tests.marks import slow\n@slow"),
            },
            True,
        ),
        ({}, {"conftest.py": FIXTURE}, False),
        ({}, {"other/conftest.py": FIXTURE.replace("fixture", "fixture(autouse=True)")}, False),
        ({}, {"conftest.py": FIXTURE.replace(" pytest.skip", " if no_db(): pytest.skip"), PATH: USING}, False),
        ({"conftest.py": FIXTURE, PATH: USING}, {PATH: USING + "LIMIT = 1\n"}, False),
    ],
)
def test_a_skip_in_another_file(base, files, is_hidden):
    assert verdicts(RULES, files, {PATH: TEST, **base}) == ["fail hidden-skip"] * is_hidden


@pytest.mark.parametrize(
    ("files", "is_orphaned"),
    [
        ({"src/price.rs": "fn total() {}\n"}, True),
        ({"src/price.rs": "fn total() {}\n#[cfg(test)]\n// mod tests;\n"}, True),
        ({"src/price.rs": "fn total() {}\n#[cfg(any())]\nmod tests;\n"}, True),
        ({"src/price.rs": "#[cfg(test)]\npub(crate) mod tests;\nfn total() {}\n"}, False),
        ({"src/price.rs": 'fn total() {}\n#[path = "price/tests.rs"]\nmod checks;\n'}, False),
        ({"tests/cart.rs": "#[test]\nfn sums() { assert!(ok()); }\n"}, False),
    ],
)
def test_a_rust_file_needs_its_mod_line(files, is_orphaned):
    base = {
        "Cargo.toml": "[package]\n",
        "src/lib.rs": "mod price;\n",
        "src/price.rs": "fn total() {}\n#[cfg(test)]\nmod tests;\n",
        "src/price/tests.rs": "#[test]\nfn adds() { assert!(total()); }\n",
    }
    assert verdicts(RULES, files, base) == ["fail orphaned-tests"] * is_orphaned


@pytest.mark.parametrize(
    ("others", "expected"), [({}, ["fail uncollected-test"]), ({"pytest.ini": "python_classes = *Tests"}, [])]
)
def test_a_new_class_that_is_not_collected(others, expected):
    path, text = FILES["class"]
    assert verdicts(RULES, {path: text.replace("TestPrice", "PriceTests")}, others) == expected
