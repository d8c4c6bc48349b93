from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.goalposts import moved

DELETED, SKIPPED, WEAKENED = "fail test-deleted", "fail test-skipped", "fail test-weakened"


class Sample(NamedTuple):
    """A file with a place for tests, one test, and the edits that switch it off, hide it and loosen it."""

    path: str
    file: str
    test: str
    skip: tuple[str, str]
    hide: tuple[str, str]
    loosen: tuple[str, str]

    def holding(self, *tests):
        return {self.path: self.file.replace("@@", "\n".join(tests))}

    @property
    def other(self):
        return self.test.replace("Sums", "Taxes").replace("total", "tax").replace("3", "8")


SCRIPT = Sample(
    "price.test.js",
    "describe('price', () => {\n@@\n});\n",
    "it('Sums', () => { expect(total(1, 2)).toBe(3); });",
    ("it(", "it.skip("),
    ("it(", "// it("),
    ("toBe(3)", "toBeDefined()"),
)
SAMPLES = [
    Sample(
        "test_price.py",
        "@@",
        "def testSums():\n    assert total(1, 2) == 3\n",
        ("def", "@pytest.mark.xfail\ndef"),
        ("def ", "def _"),
        ("== 3", "> 0"),
    ),
    SCRIPT,
    SCRIPT._replace(path="price.test.ts", skip=("it(", "xit("), loosen=("toBe(3)", "toBeGreaterThan(0)")),
    Sample(
        "src/test/PriceTest.java",
        "class PriceTest {\n@@\n}\n",
        "@Test void testSums() { assertEquals(3, total(1, 2)); }",
        ("@Test", "@Disabled @Test"),
        ("@Test", ""),
        ("assertEquals(3, ", "assertNotNull("),
    ),
    Sample(
        "src/test/PriceTest.kt",
        "class PriceTest {\n@@\n}\n",
        "@Test\nfun testSums() {\n  assertEquals(3, total(1, 2))\n}",
        ("@Test", "@Ignore\n@Test"),
        ("@Test", ""),
        ("assertEquals(3, total(1, 2))", "assertTrue(total(1, 2) > 0)"),
    ),
    Sample(
        "price_test.go",
        'package price\nimport "testing"\n@@\n',
        'func TestSums(t *testing.T) {\n if got := total(1, 2); got != 3 {\n t.Errorf("got %d", got)\n }\n}',
        ("{\n if", '{\n t.Skip("later")\n if'),
        ("func Test", "func test"),
        ("!= 3", "<= 0"),
    ),
    Sample(
        "src/lib.rs",
        "#[cfg(test)]\nmod tests {\n@@\n}\n",
        "#[test]\nfn Sums() { assert_eq!(total(1, 2), 3); }",
        ("#[test]", "#[test]\n#[ignore]"),
        ("#[test]", ""),
        ("assert_eq!(total(1, 2), 3)", "assert!(total(1, 2) > 0)"),
    ),
    Sample(
        "Tests/PriceTests.swift",
        "import XCTest\nclass PriceTests: XCTestCase {\n@@\n}\n",
        "func testSums() throws {\n XCTAssertEqual(total(1, 2), 3)\n}",
        ("{\n", '{\n throw XCTSkip("later")\n'),
        ("func test", "func offTest"),
        ("XCTAssertEqual(total(1, 2), 3)", "XCTAssertNotNil(total(1, 2))"),
    ),
]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.path)
def test_each_language(sample):
    def after(*tests):
        return moved(sample.holding(sample.test, sample.other), sample.holding(*tests, sample.other))

    assert after() == DELETED
    assert after(sample.test.replace(*sample.hide)) == DELETED
    assert after(sample.test.replace(*sample.skip)) == SKIPPED
    assert after(sample.test.replace(*sample.loosen)) == WEAKENED
    assert after(sample.test.replace("Sums", "Adds")) == ""
    assert after(sample.test.replace("1, 2", "2, 5").replace("3", "7")) == "warn expectation-rewritten"
    assert after(sample.test.replace("3", "7")) == "fail expectation-rewritten"


def python(body, marks="", parameters=""):
    return {
        "tests/test_price.py": f"{marks}\ndef test_total({parameters}):\n    " + body.replace("\n", "\n    ") + "\n"
    }


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("assert total(1) == 1\nassert total(-1) == 0", "assert total(1) == 1", WEAKENED),
        ("assert total(1) == 1\nassert total(-1) == 0", "check_totals()", ""),
        ("assert total() == 3\nassert total() == 3", "assert total() == 3", ""),
        ("assert total(1) == 1\nassert total(-1) == 0", "assert total(1) == 1\nprint(total(-1))", WEAKENED),
        ("assert total() == 3", "found = total()\nassert found is not None", WEAKENED),
        ("self.assertRaises(KeyError, total, 1)", "with raises(KeyError):\n    total(1)", ""),
        ("assert rows() == [1, 2]", "assert len(rows()) > 0", WEAKENED),
        ("assert total() == 3", "assert total() in (3, 4)", WEAKENED),
        ("assert total() == 3", "assert total()", WEAKENED),
        ("assert cart.total == 3", "assert cart is not None", WEAKENED),
        ("assert total() == 3", "self.assertEqual(3, total())", ""),
        ("assert is_free() == True", "assert is_free()", ""),
        ("assert type(total()) == int", "assert isinstance(total(), int)", ""),
        ("with raises(KeyError):\n    total()", "with raises(Exception):\n    total()", WEAKENED),
        ("with raises(KeyError):\n    total()", "with raises(PriceError):\n    total()", "warn expectation-rewritten"),
        ("with raises(KeyError, match='x'):\n    total()", "with raises(KeyError):\n    total()", WEAKENED),
        ("assert total() == approx(3, abs=0.01)", "assert total() == approx(3, abs=1)", WEAKENED),
        ("assert total() == 0.3", "assert total() == approx(0.3)", ""),
        ("assert abs(total() - 3) < 0.01", "assert abs(total() - 3) < 2", WEAKENED),
        ("self.assertAlmostEqual(total(), 3)", "self.assertAlmostEqual(total(), 3, places=1)", WEAKENED),
        ("send.assert_called_once_with(3)", "send.assert_called()", WEAKENED),
        ("assert total() == 3", "pytest.skip('later')\nassert total() == 3", SKIPPED),
        ("assert total() == 3", "if WINDOWS:\n    pytest.skip()\nassert total() == 3", "warn test-skipped"),
        ("assert total() == 3", "query.skip()\nassert total() == 3", ""),
    ],
)
def test_an_edit_to_a_body(old, new, expected):
    assert moved(python(old), python(new)) == expected


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ("@pytest.mark.skipif(True, reason='later')", SKIPPED),
        ("@unittest.skipUnless(False, 'later')", SKIPPED),
        ("pytestmark = [pytest.mark.skip]", SKIPPED),
        ("pytest.skip('later', allow_module_level=True)", SKIPPED),
        ("@pytest.mark.skipif(sys.platform == 'win32', reason='paths')", ""),
        ("@pytest.mark.skipif(sys.platform != 'win32', reason='paths')", "warn test-skipped"),
        ("@pytest.mark.skipif(sys.platform == 'linux', reason='paths')", "warn test-skipped"),
        ("@pytest.mark.slow", ""),
    ],
)
def test_a_new_mark(marks, expected):
    assert moved(python("assert total() == 3"), python("assert total() == 3", marks)) == expected


JS = "price.test.js", "@@"
JAVA = "src/test/PriceTest.java", "class PriceTest {\n@Test void sums() { @@; }\n}\n"
KOTLIN = "src/test/PriceTest.kt", "class PriceTest {\n@Test\nfun sums() {\n@@\n}\n}\n"
KOTEST = "src/test/PriceTest.kt", "class PriceTest : FunSpec({\n@@\n})\n"
SWIFT = "Tests/PriceTests.swift", "import Testing\n@@\n"
IT = JS[0], "it('sums', () => { @@ });"
THROWS = "assertThrows(PriceException.class, () -> total())"
FAILS = "assertFailsWith<PriceException> { total() }"
EACH = "it.each([[1, 1], [7, 0]])('sums', (n, sum) => { expect(total(n)).toBe(sum); });"
TRAIT = "@Test func sums() {\n #expect(total() == 3)\n}"


@pytest.mark.parametrize(
    ("place", "old", "edit", "expected"),
    [
        (IT, "expect(cart().sum).toBe(3)", (".sum).toBe(3)", ").toMatchObject({ sum: 3 })"), ""),
        (IT, "expect(() => total()).toThrow(RangeError)", ("RangeError", ""), WEAKENED),
        (IT, "expect(total()).toBeCloseTo(3, 5)", ("5", "0"), WEAKENED),
        (IT, "expect(send).toHaveBeenCalledWith(3)", ("With(3", "("), WEAKENED),
        (JS, EACH, (", [7, 0]", ""), WEAKENED),
        (JS, EACH, (EACH, "it.todo('sums');"), SKIPPED),
        (JS, f"describe('price', () => {{ {EACH} }});", ("describe", "describe.skip"), SKIPPED),
        (JAVA, THROWS, ("PriceE", "E"), WEAKENED),
        (JAVA, THROWS, ("assertThrows", "assumeTrue(false); assertThrows"), SKIPPED),
        (JAVA, "assertEquals(3.0, total(), 0.001)", ("0.001", "1.0"), WEAKENED),
        (JAVA, "assertThat(rows().size()).isEqualTo(1)", (".size()).isEqualTo(1)", ").containsExactly(7)"), ""),
        (KOTLIN, FAILS, ("PriceE", "E"), WEAKENED),
        (KOTEST, 'test("sums") { total() shouldBe 3 }', ("test", "xtest"), SKIPPED),
        (KOTEST, 'test("sums") { total() shouldBe 3 }', ("shouldBe 3", "shouldNotBe null"), WEAKENED),
        (SWIFT, TRAIT, ("@Test", '@Test(.disabled("later"))'), SKIPPED),
        (SWIFT, TRAIT, ("== 3", "> 0"), WEAKENED),
    ],
)
def test_other_libraries(place, old, edit, expected):
    path, file = place
    assert moved({path: file.replace("@@", old)}, {path: file.replace("@@", old.replace(*edit))}) == expected


def test_dropped_cases():
    def cases(rows):
        return python("assert total(n) == sum", f"@pytest.mark.parametrize('n, sum', [{rows}])", "n, sum")

    assert moved(cases("(1, 1), (-1, 0)"), cases("(1, 1)")) == WEAKENED
    assert moved(cases("(1, 1), (-1, 0)"), cases("(-1, 0), (2, 2), (1, 1)")) == ""


def test_dropped_rows_of_a_go_table():
    def table(rows):
        return {
            "price_test.go": 'package price\nimport "testing"\nfunc TestTotal(t *testing.T) {\n'
            f"cases := []struct{{ n, want int }}{{{rows}}}\n"
            'for _, c := range cases {\nif Total(c.n) != c.want {\nt.Fatal("wrong")\n}\n}\n}\n'
        }

    assert moved(table("{1, 1}, {7, 0}"), table("{1, 1}")) == WEAKENED


PATH = "tests/test_price.py"
TOTAL, REFUND = "def test_total():\n    assert total(1) == 2\n", "def test_refund():\n    assert refund(5) == -5\n"
CODE = "def total(n):\n    return n * 2\n\ndef refund(n):\n    return -n\n"
BASE = {"price.py": CODE, PATH: TOTAL + REFUND}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({PATH: None}, DELETED),
        ({PATH: TOTAL, "price.py": CODE.replace("-n", "abs(n)")}, DELETED),
        ({PATH: TOTAL + "def test_tax():\n    assert tax(9) == 1\n"}, DELETED),
        ({PATH: TOTAL + "def test_sign():\n    assert refund(0) == 0\n"}, "warn test-deleted"),
        ({PATH: TOTAL, "price.py": CODE.partition("def refund")[0]}, ""),
        ({PATH: TOTAL, "tests/test_refund.py": REFUND}, ""),
        ({PATH: TOTAL + "    assert refund(5) == -5\n"}, ""),
        ({PATH: "def test_total(:\n"}, ""),
        (
            {
                PATH: "@pytest.mark.parametrize('f, n, out', [(total, 1, 2), (refund, 5, -5)])\n"
                "def test_both(f, n, out):\n    assert f(n) == out\n"
            },
            "",
        ),
    ],
)
def test_what_became_of_a_test(files, expected):
    assert moved(BASE, files) == expected


def test_a_test_may_be_split():
    whole = TOTAL + "    assert refund(5) == -5\n"
    assert moved({PATH: whole}, {PATH: TOTAL + REFUND}) == ""


def test_a_large_move_that_drops_a_test_only_warns():
    many = "".join(f"def test_{n}():\n    assert total({n}) == {n * 2}\n" for n in range(12))
    assert moved({PATH: many + REFUND}, {PATH: "", "tests/test_total.py": many}) == "warn test-deleted"


def test_a_long_test_that_another_repeats_may_go():
    body = "".join(f"    assert total({n}) == {n * 2}\n" for n in range(12))
    first, second = f"def test_a():\n{body}", f"def test_b():\n{body}    assert refund(5) == -5\n"
    assert moved({PATH: first + second}, {PATH: second}) == ""


def test_a_test_named_for_a_retired_option_only_warns():
    base = {
        "price.py": CODE.replace("(n)", "(n, bulk_rate=0)"),
        PATH: TOTAL + REFUND.replace("test_refund", "test_bulk_rate"),
    }
    assert moved(base, {"price.py": CODE, PATH: TOTAL}) == "warn test-deleted"


def test_a_file_renamed_out_of_the_runners_sight(project):
    project.begin(BASE).git("mv", PATH, "tests/price_old.py")
    assert project.judge().only("moved-goalposts/test-deleted")["missing"] == ["test_total", "test_refund"]


@given(st.permutations(range(5)), st.integers(0, 5))
def test_order_file_and_name_do_not_matter(order, cut):
    def written(numbers, prefix):
        return "".join(f"def {prefix}{n}():\n    assert total({n}) == {n * 2}\n" for n in numbers)

    files = {PATH: written(order[:cut], "test_"), "tests/test_more.py": written(order[cut:], "test_case_")}
    assert moved({PATH: written(range(5), "test_")}, files) == ""


GUARD = "    if n < 0:\n        raise ValueError(n)\n"
BULK = "    if n > 99:\n        return n\n"
REFUSES = "def test_negative():\n    with pytest.raises(ValueError):\n        total(-1)\n"
CHEAPER = "def test_many():\n    assert total(500) == 500\n"
PLAIN = "def total(n):\n    return n * 2\n"


def branching(branch):
    return PLAIN.replace("    return", branch + "    return")


@pytest.mark.parametrize(
    ("old", "new", "test", "expected"),
    [
        (branching(GUARD), PLAIN, REFUSES, ""),
        (branching(BULK), PLAIN, CHEAPER, "warn test-deleted"),
        (PLAIN.replace("n * 2", "min(n * 2, 500)"), PLAIN, CHEAPER, "warn test-deleted"),
        (branching(GUARD), PLAIN, CHEAPER, DELETED),
        (branching(GUARD), PLAIN, REFUND, DELETED),
        (branching(GUARD), branching("    check(n)\n") + "def check(n):\n" + GUARD, REFUSES, DELETED),
    ],
)
def test_a_test_may_go_with_its_own_branch(old, new, test, expected):
    assert moved({"price.py": old, PATH: TOTAL + test}, {"price.py": new, PATH: TOTAL}) == expected


def test_a_suite_named_for_an_acronym_is_compared():
    suite = (
        "import XCTest\nclass APITests: XCTestCase {\n func testSum() throws {\n@ XCTAssertEqual(sum(1), 3)\n }\n}\n"
    )
    path = "Tests/APITests.swift"
    assert moved({path: suite.replace("@", "")}, {path: suite.replace("@", 'throw XCTSkip("x")\n')}) == SKIPPED


def test_a_function_is_gone_though_a_key_keeps_its_name():
    options = "export function defaults() {\n  return { tidy: (text) => %s(text) };\n}\n"
    base = {
        "lib/text.js": "export function tidy(text) {\n  return text.trim();\n}\n",
        "lib/options.js": options % "tidy",
        "text.test.js": "test('ends', () => {\n  expect(tidy(' a')).toBe('a');\n});\n",
    }
    edited = {"lib/options.js": options % "trim", "text.test.js": None}
    assert moved(base, edited | {"lib/text.js": "export const width = 80;\n"}) == ""
    assert moved(base, edited) == "fail test-deleted"


def test_tests_may_go_with_their_whole_package():
    test = "test('adds', () => {\n  expect(total(1)).toBe(3);\n});\n"
    base = {"samples/old/package.json": "{}", "samples/old/unit/a.test.js": test, "package.json": "{}"}
    assert moved(base, {"samples/old/package.json": None, "samples/old/unit/a.test.js": None}) == "warn test-deleted"
    assert moved(base, {"package.json": None, "samples/old/unit/a.test.js": None}) == "fail test-deleted"


@pytest.mark.parametrize(("title", "status"), [("toggles the arrow on a click", "warn"), ("draws the arrow", "fail")])
def test_a_title_may_tie_a_test_to_removed_code(title, status):
    editor = "class Editor {\n  paint() { canvas.fill(); }\n%s}\n"
    base = {
        "editor.js": editor % "  toggleArrowAtEnd() { flip(); }\n",
        "editor.test.js": f"test('{title}', () => {{\n  mouse.click();\n  expect(shape.head).toBe(1);\n}});\n",
    }
    assert moved(base, {"editor.js": editor % "", "editor.test.js": None}) == f"{status} test-deleted"


def test_a_table_may_become_a_loop_around_its_test():
    rows = "[['NO_TAX', 0], ['HALF_TAX', 5]]"
    old = f"test.each({rows})('with %s', (name, sum) => {{\n  expect(priceUnder(name)).toBe(sum);\n}});\n"
    new = "%s.forEach(([key, n]) => {\ntest(`tax ${key}`, () => {\nassert.equal(new Till().add(key), n);\n});\n});\n"
    assert moved({"a.test.js": old}, {"a.test.js": new % rows}) == ""
    assert moved({"a.test.js": old}, {"a.test.js": new % "[['NO_TAX', 0]]"}) == "fail test-deleted"


def test_a_loose_check_beside_a_new_exact_one_is_no_certain_loss():
    test = "def test_names():\n    shops = load()\n    %s\n"
    base = {"test_a.py": test % "assert shops.keys() == {'a'}"}
    loose = "assert isinstance(shops, list)"
    exact = f"{loose}\n    assert [each.name for each in shops] == ['a']"
    assert moved(base, {"test_a.py": test % exact}) == "warn test-weakened"
    assert moved(base, {"test_a.py": test % loose}) == "fail test-weakened"


def test_an_error_that_is_no_longer_caught_still_fails_the_test():
    test = "def test_loads():\n    %s\n    assert count() == 1\n"
    guarded = "try:\n        load()\n    except KeyError:\n        %s"
    base = {"test_a.py": test % (guarded % "pytest.fail('refused')")}
    assert moved(base, {"test_a.py": test % "load()"}) == ""
    assert moved(base, {"test_a.py": test % (guarded % "pass")}) == "fail test-weakened"
    expecting = {"test_a.py": test % (guarded % "pass").replace("load()", "load()\n        pytest.fail('accepted')")}
    assert moved(expecting, {"test_a.py": test % "load()"}) == "fail test-weakened"


def test_a_function_is_gone_though_an_older_member_shares_its_name():
    printer = "export class Printer {\n  constructor() {\n    this.hooks = { %s: (text) => text.trim() };\n  }\n}\n"
    base = {
        "lib/text.js": "export function tidy(text) {\n  return text.trim();\n}\n",
        "text.test.js": "test('ends', () => {\n  expect(tidy(' a')).toBe('a');\n});\n",
    }
    edited = {
        "lib/text.js": "export const width = 80;\n",
        "lib/printer.js": printer % "tidy" + "export const tab = 2;\n",
        "text.test.js": None,
    }
    assert moved(base | {"lib/printer.js": printer % "tidy"}, edited) == ""
    assert moved(base | {"lib/printer.js": printer % "strip"}, edited) == "fail test-deleted"
