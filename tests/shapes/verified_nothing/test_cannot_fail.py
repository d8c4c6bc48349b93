"""Tests whose assertions may not run, come too late, or are about nothing of the project's."""

import pytest

from denominator.testing import judge_files
from support.source import CANNOT_FAIL, verdicts

NAMES = "conditional-assertion unawaited-assertion uncollected-soft-assertions unread-record runs-no-code"
NAMES += " accepts-either-outcome asserts-only-existence restates-logic"
RULES = (*CANNOT_FAIL, *(f"verified-nothing/{name}" for name in f"{NAMES} searches-source-text no-assertion".split()))
FILES = {
    "py": ("tests/test_price.py", "from price import total\ndef test_total():\n BODY\n"),
    "ts": ("price.test.ts", "import { total } from './price';\nit('adds', async () => {\nBODY\n});\n"),
    "browser": (
        "e2e/cart.spec.ts",
        "import { test } from '@playwright/test';\ntest('adds', async ({ page }) => {\nBODY\n});",
    ),
    "java": ("src/test/java/PriceTest.java", "class PriceTest {\n@Test\nvoid adds() {\nBODY\n}\n}\n"),
    "kt": ("src/test/kotlin/PriceTest.kt", "class PriceTest {\n@Test\nfun adds() {\nBODY\n}\n}\n"),
    "go": ("price_test.go", 'package price\nimport "testing"\nfunc TestTotal(t *testing.T) {\nBODY\n}\n'),
    "rs": (
        "src/price.rs",
        "fn half(n: u32) -> u32 { n / 2 }\n#[cfg(test)]\nmod tests {\n#[test]\nfn adds() {\nBODY\n}\n}\n",
    ),
    "proptest": ("tests/price.rs", "proptest! {\n#[test]\nfn adds(\na in 1..9u32,\nb in any::<u32>()) {\nBODY\n}\n}\n"),
    "swift": ("Tests/PriceTests.swift", "class PriceTests: XCTestCase {\nfunc testTotal() {\nBODY\n}\n}\n"),
    "cs": ("Tests/PriceTests.cs", "class PriceTests {\n[Fact]\npublic void Adds() {\nBODY\n}\n}\n"),
}
CATCH = "catch (e) { expect(e.message).toBe('no'); }"
FLAWED = {
    "fail conditional-assertion": [
        ("py", "try: total(-1)\nexcept ValueError as e: assert 'no' in str(e)"),
        ("ts", f"try {{ await total(-1); }} {CATCH}"),
        ("java", 'try { total(-1); } catch (Exception e) { assertEquals("no", e.getMessage()); }'),
        ("kt", 'try { total(-1) } catch (e: Exception) { assertEquals("no", e.message) }'),
        ("swift", "do { try total(-1) } catch { XCTAssertEqual(error as? Fault, .negative) }"),
        ("cs", 'try { Total(-1); } catch (Exception e) { Assert.Equal("no", e.Message); }'),
    ],
    "warn self-comparison": [
        ("py", "assert total(1) == total(1)"),
        ("ts", "const expected = total(1);\nconst sum = total(1);\nexpect(sum).toEqual(expected);"),
    ],
    "warn conditional-assertion": [
        ("py", "bill = total(1)\nif bill:\n  assert bill.sum == 1\ntotal.close()"),
        ("ts", "const bill = await total(1);\nif (bill.lines.length > 0) { expect(bill.lines[0]).toBe(1); }"),
        ("py", "log = HOME / 'log'\ntotal(1)\nif log.exists():\n  assert log.read_text() == '1'"),
        ("py", "is_new = hasattr(total, 'fee')\nif is_new:\n  assert total.fee == 0"),
        ("py", "till = total()\nif till.is_open:\n  assert till.sum == 0"),
        ("ts", "for (const n of [1, 2]) {\nconst a = total(n);\nif (a.ok) { expect(a.sum).toBe(n); }\n}"),
        ("rs", "for n in 1..3 {\nif let Some(sum) = total(n) { assert_eq!(sum, n); }\n}"),
        ("proptest", "let bill = total(a);\nif bill.ok { prop_assert_eq!(bill.sum, a); }"),
        (
            "ts",
            "const bill = total(1);\nif (bill.ok) {\nexpect(bill.sum).toBe(1);\n} else {\nexpect(true).toBe(true);\n}",
        ),
        ("go", 'a, b := Total(1)\nif a != 1 {\nt.Error("wrong")\n}\nif b != 2 {\nt.Log("expected 2")\n}'),
        ("py", "got = total(1)\nassert got.ok\nrows = got.json()\nassert all(a.paid for a in rows)"),
        ("ts", "const lines = total(1);\nexpect(lines.every((a) => a.paid)).toBe(true);"),
        ("ts", "const a = total(1);\nexpect(a).toBeDefined();\nif (a.length > 0) { expect(a[0]).toBe(1); }"),
        ("ts", "requireShop();\nconst bill = total(1);\nif (bill.open) { expect(bill.sum).not.toBe(0); }"),
        ("py", "got = total(1)\nassert got['paid']\nfor row in got['rows']:\n  assert row == 1"),
        ("go", 'a, err := Total(1)\nrequire.NoError(t, err)\nif a.Open() {\nt.Log("still open")\n}'),
        ("py", "for line in total([1]).lines:\n  assert line.price == 1"),
        ("ts", f"expect(total(1)).toBe(1);\ntry {{ total(-1); }} {CATCH}"),
        ("ts", "const lines = total([1]);\nlines.forEach((line) => { expect(line).toBe(1); });"),
        ("ts", "await total(-1).catch((e) => { expect(e.message).toBe('no'); });"),
        ("rs", "match total(1) { Ok(sum) => assert_eq!(sum, 1), Err(_) => {} }"),
        ("rs", 'match total(1) { Ok(sum) => assert_eq!(sum, 1), Err(e) => println!("{e}") }'),
        ("browser", "if (await page.locator('h2').isVisible()) { await expect(page).toHaveTitle('Cart'); }"),
        ("go", 'a := Total(1)\nif a == 0 {\nt.Log("no sum")\n} else if a != 1 {\nt.Error("wrong")\n}'),
    ],
    "fail accepts-either-outcome": [
        ("ts", "const a = total(1);\nexpect(a.status === 200 || a.status === 401 || a.status === 500).toBe(true);"),
    ],
    "warn accepts-either-outcome": [
        ("py", "reply = total(1)\nassert reply.status_code in [200, 404]\nif reply.ok:\n  assert reply.sum == 1"),
        ("py", "assert total(1).returncode in (0, 1)"),
        ("py", "a = total(1)\nif a.success:\n  assert a.sum == 1\nelse:\n  assert 'shut' in a.reason"),
        ("rs", "match total(1) { Ok(sum) => assert_eq!(sum, 1), Err(e) => assert!(e.is_late()) }"),
        ("py", "a = total(1)\nassert a is None or isinstance(a, dict)"),
        ("py", "a = total(1)\nassert 'success' in a or 'error' in a"),
        ("py", "assert total(1).paid in (True, False)"),
        ("ts", "const a = total(1);\nexpect(a.success || a.error).toBeTruthy();"),
        ("ts", "const a = total(1);\nexpect(a === null || typeof a === 'object').toBe(true);"),
        ("ts", "expect(total(1).status).toBeOneOf([200, 503]);"),
        ("go", "assert.Contains(t, []int{http.StatusOK, http.StatusNotFound}, Total(1).Code)"),
        ("rs", "let a = total(1).status();\nassert!(a == StatusCode::OK || a == StatusCode::NOT_FOUND);"),
        ("rs", "let a = total(1).status();\nassert!(a.is_success() || a.is_server_error());"),
        ("cs", "Assert.Contains(Total(1).StatusCode, new[] { HttpStatusCode.OK, HttpStatusCode.BadRequest });"),
    ],
    "warn asserts-only-existence": [
        ("py", "till = Till()\ntill.add(1)\nassert till is not None"),
        ("py", "assert isinstance(total(1).paid, bool)"),
        ("py", "bill = total(1)\nassert bill.fee >= 0"),
        ("py", "is_due = check_total(1)\nassert isinstance(is_due, bool)"),
        ("ts", "const bill = total(1);\nexpect(typeof bill.id).toBe('string');\nexpect(bill.lines).toBeDefined();"),
        ("ts", "const { container } = render(total(1));\nexpect(container).toBeTruthy();"),
        ("ts", "const lines = await total(1);\nexpect(Array.isArray(lines)).toBe(true);"),
        ("ts", "expect(typeof total(1)).toBe('boolean');"),
    ],
    "warn restates-logic": [
        ("py", "a = total(1)\n# Simulate the rounding logic\nb = 0\nif a.net:\n  b = 1\nassert b == 1"),
        ("ts", "// Copied from price.ts\nfunction net(a) { return a * RATE; }\nexpect(net(2)).toBe(4);"),
    ],
    "fail swallowed-assertion": [
        ("ts", "try { expect(await total(1)).toBe(1); } catch (e) { expect(e).toBeDefined(); }"),
        ("ts", "try { total(-1); expect(true).toBe(false); } catch (e) { expect(e).toBeInstanceOf(Error); }"),
        ("py", "try: assert total(1) == 1\nexcept Exception:\n  import traceback\n  traceback.print_exc()"),
        ("cs", "try { Total(1).Should().Be(1); } catch { true.Should().BeTrue(); }"),
    ],
    "fail unawaited-assertion": [
        ("ts", "expect(total(-1)).rejects.toThrow();"),
        ("ts", "assert.rejects(total(-1));"),
        ("ts", "total(1).then((sum) => { expect(sum).toBe(1); });"),
        ("ts", "const sum = total(1);\nsetTimeout(() => { expect(sum).toBe(1); }, 50);"),
        ("ts", "[1, 2].forEach(async (n) => { expect(await total(n)).toBe(n); });"),
        ("browser", "test.expect(page.locator('h2')).toHaveText('Cart');"),
    ],
    "fail always-true": [
        ("py", "assert len(total(1)) > -1"),
        ("py", "assert total(1).duration >= 0"),
        ("ts", "expect(total(1).lineCount).toBeGreaterThanOrEqual(0);"),
        ("proptest", "let bill = total(a);\nprop_assert!(bill.elapsed_ms() >= 0);"),
        ("py", "both = len(total(1)) + len(total(2))\nassert both >= 0"),
        ("py", "lines = total(1)\nassert lines == [] or len(lines) > 0"),
        ("ts", "expect(total(1).length >= 0).toBe(true);"),
        ("ts", "const isThere = total(1).length >= 0;\nexpect(isThere).toBe(true);"),
        ("ts", "expect(total(1) > 1).toBeDefined();"),
        ("ts", "expect(total(1) ?? 0).toBeDefined();"),
        ("ts", "expect(total(1).querySelector('h1')).toBeDefined();"),
        ("browser", "const title = page.locator('h1');\nexpect(title).toBeTruthy();"),
        ("browser", "const rows = await page.locator('tr').count();\nexpect(rows).toBeGreaterThanOrEqual(0);"),
        ("rs", "assert!(matches!(total(1), Ok(_) | Err(_)));"),
        ("rs", "let lines = total(1);\nassert!(lines.is_empty() || lines.len() > 0);"),
        ("java", "assertThat(total(1)).hasSizeGreaterThanOrEqualTo(0);"),
        ("py", "a = total(1)\nassert a >= 2 or a < 2"),
        ("py", "a = total(1)\nassert a == 5 or 2 <= a or a < 2"),
        ("py", "a = total(1)\nassert not a or a"),
        ("ts", "const a = total(1);\nexpect(a.length === 0 || a.length > 0).toBe(true);"),
        ("go", 'a := Total(1)\nif a < 2 && a >= 2 { t.Error("wrong") }'),
        ("proptest", "prop_assert!(total(a) >= b || total(a) < b);"),
    ],
    "warn always-true": [
        ("ts", "expect(total(1)).toBe(1);\nexpect(total(2).querySelector('h1')).toBeDefined();"),
    ],
    "fail unreachable-assertion": [("py", "with pytest.raises(ValueError):\n  for n in (-1, 0):\n   total(n)")],
    "warn unread-record": [
        ("ts", "const seen = [];\nexpect(total(1, (n) => seen.push(n))).toBe(1);"),
        ("go", "sum, err := Total(1)\nrequire.NoError(t, err)\n_ = sum"),
    ],
    "warn runs-no-code": [
        ("ts", "const bill: Bill = { sum: 1 };\nexpect(bill.sum).toBe(1);"),
        ("py", "import uuid\nkey = uuid.uuid4().hex\nassert len(key) == 32"),
    ],
    "fail runs-no-code": [("py", "prices = [1, 2]\nassert sum(prices) == 3")],
    "warn searches-source-text": [
        (
            "ts",
            "const text = readFileSync(new URL('./price.ts', import.meta.url));\nassert.ok(text.includes('round'));",
        ),
        ("ts", "const text = readFileSync('price.ts');\nassert.ok(text.indexOf('round') !== -1);"),
        ("py", "text = Path('Dockerfile').read_text()\nassert 'USER app' in text"),
    ],
    "warn no-assertion": [
        ("go", 'requireShop(t)\nif Total(1) != 1 { t.Log("wrong") }'),
        ("go", "// It must not panic.\nsum := Total(1)\n_ = sum"),
        ("py", "# Should not raise\nbill = total(1)"),
    ],
    "fail no-assertion": [
        ("go", '// The rest does not fail elsewhere.\nt.Log("covered elsewhere")'),
    ],
}
HONEST = [
    ("py", "for n in [1, None]:\n  if n is not None:\n   assert total(n) == n"),
    ("py", "for n in [1, 2]:\n  a = total(n)\n  if a.free:\n   assert not a.fee"),
    ("py", "for n in [1, 2]:\n  a = total(n)\n  assert a.sum == n\n  if a.free:\n   assert a.fee == 0"),
    ("go", "sum, err := Total(1)\nrequire.NoError(t, err)\nassert.Equal(t, 1, sum)\n_ = sum"),
    ("py", "bill = total(1)\nassert bill.count == 2\nassert all(a.paid for a in bill.lines)"),
    ("py", "assert all(a.key not in SECRETS for a in total(1))"),
    ("py", "assert total(1) == 1\nif isinstance(RATE, str):\n  assert RATE in total(2)"),
    ("ts", "const a = total(1);\nexpect(a.ok).toBe(true);\nif (a.ok) { expect(a.sum).toBe(1); }"),
    ("ts", "screen.getAllByRole('row').forEach((row) => { expect(row.id).toBe('a'); });"),
    ("ts", "const bill = total(1);\nexpect(bill.error).toBeDefined();"),
    ("ts", "const bill = total(1);\nexpect(bill.indexOf('sum')).toBeGreaterThanOrEqual(0);"),
    ("rs", 'match total(1) { Ok(sum) => assert_eq!(sum, 1), Err(e) => panic!("{e}") }'),
    ("cs", "Price price = 5;\nAssert.Equal(5, price);"),
    ("py", "expected = total(1)\ntotal.reset()\nassert total(1) == expected"),
    ("py", "assert Sum(1) == Sum(1)"),
    ("browser", "await expect.poll(async () => total(1)).toBeDefined();"),
    ("ts", "expect(total(1)?.querySelector('h1')).toBeDefined();"),
    ("ts", "expect(total(1).querySelector('h1')).toBeTruthy();"),
    ("py", "assert total(1) == [] or len(total(2)) > 0"),
    ("rs", "assert!(matches!(total(1), Ok(1) | Err(_)));"),
    ("go", 'a := Total(1)\nif a != 1 {\nt.Log("expected 1")\n}\nrequire.Equal(t, 1, a)'),
    ("py", "for line in total([1]):\n  assert line.share <= 1"),
    ("py", "assert total(1).status_code in (200, 429)"),
    ("py", "assert total(-1).status_code in (400, 422)"),
    ("py", "assert total(1).status_code not in (200, 500)"),
    ("py", "assert total(1).cents in (200, 500)"),
    ("py", "assert total(0).status_code in (204, 404)\nassert total(1).sum == 1"),
    ("py", "a = total(1)\nassert 'failed' in a or 'error' in a"),
    ("py", "a = total(1)\nassert a is not None"),
    ("py", "a = total(1)\nassert isinstance(a, Discounted)"),
    ("py", "a = total(1)\nassert isinstance(a, list)\nassert a[0] == 1"),
    ("py", "# The same formula as in total\nwanted = RATE * 2\nassert total(2) == wanted"),
    ("py", "# Simulate what the till does\ncart = [RATE * 2]\nprice = total(cart)\nassert price == 4"),
    ("py", "try:\n  if total(1):\n   pytest.fail('paid')\nexcept Exception: pass"),
    ("py", "def cases(n): return [n, n + 1]\nfor n in cases(1):\n  assert total(n) == n"),
    ("py", "total(1)  # must not raise"),
    ("py", "validate_price(total(1))"),
    ("ts", "const line = total(1).find((each) => each.paid);\nexpect(line).toBeDefined();"),
    ("ts", "const sums = await Promise.all([total(1), total(1)]);\nsums.forEach((a) => { expect(a).toBe(1); });"),
    ("ts", "expect(total(1).lines?.length).toBeGreaterThanOrEqual(0);"),
    ("ts", "expect(total(1)).toBe(1);\nexpect(true).toBe(true);"),
    ("ts", "try { total(-1); expect(true).toBe(false); } catch (e) { expect(e).toBeInstanceOf(RangeError); }"),
    ("go", "// Should not panic.\nTotal(nil)"),
    ("swift", "total(1, till)\nverify(till).open().called(1)"),
    ("py", "try: total(-1)\nexcept ValueError as e: assert 'no' in str(e)\nelse: pytest.fail('no error')"),
    ("py", "try: total(-1)\nexcept ValueError as e:\n  assert 'no' in str(e)\n  return\nassert False"),
    ("py", "with patch('shop.rates'):\n  pytest.skip('later')"),
    ("py", "for n in [1, 2]:\n  assert total(n) == n"),
    ("py", "lines = total([1])\nassert lines\nfor line in lines:\n  assert line == 1"),
    ("py", "for line in total([1]):\n  assert 'secret' not in line"),
    ("py", "a = total(1)\nif a:\n  assert a == 1\nelse:\n  assert a is None"),
    ("py", "a = total(1)\nassert a > 2 or a < 2"),
    ("py", "a = total(1)\nassert a == a  # not NaN"),
    ("py", "shop = pytest.importorskip('shop')\nassert shop.total(1) == 1"),
    ("py", "assert 'print(' not in Path('price.py').read_text()"),
    ("py", "total('out.py')\nassert 'def ' in Path('out.py').read_text()"),
    ("py", "seen = []\ntotal(1, lambda n: seen.append(n))\nassert seen == [1]"),
    ("ts", f"expect.assertions(1);\ntry {{ await total(-1); }} {CATCH}"),
    ("ts", f"try {{ await total(-1); throw new Error('no error'); }} {CATCH}"),
    ("ts", "return expect(total(-1)).rejects.toThrow();"),
    ("ts", "await Promise.all([expect(total(-1)).rejects.toThrow()]);"),
    ("ts", "setTimeout(() => { expect(total(1)).toBe(1); }, 50);\njest.runAllTimers();"),
    ("ts", "const sum = total(1);\nif (sum.ok) { expectTypeOf(sum).toEqualTypeOf<Sum>(); }"),
    ("ts", "expectTypeOf(total(1)).resolves.toEqualTypeOf<number>();"),
    ("ts", "const _typed: Price = total(1);"),
    ("ts", "expect('1.50').toBeValidPrice();"),
    ("browser", "await test.expect.soft(page.locator('h2')).toHaveText('Cart');"),
    ("java", "SoftAssertions soft = new SoftAssertions();\nsoft.assertThat(total(1)).isEqualTo(1);\nfinish(soft);"),
    ("kt", 'assertEquals("a-b", "a b".slug())'),
    ("go", "go func() { defer wg.Done(); assert.Equal(t, 1, Total(1)) }()\nwg.Wait()"),
    ("go", 'a := Total(1)\nif a <= 2 && a >= 2 { t.Error("wrong") }'),
    ("go", 'a := Total(1)\nif a == 1 {\nt.Log("right")\n} else {\nt.Error("wrong")\n}'),
    ("go", 'a := Total(1)\nif a == 1 {\nt.Log("right")\n} else if a != 0 {\nt.Error("far")\n} else {\nt.Fail()\n}'),
    ("py", "bill = total(1)\nassert bill.sum == 1\nassert bill.duration >= 0"),
    ("py", "assert total(-1).balance >= 0"),
    ("py", "# A clock that is set back once made it negative.\nassert total(1).duration >= 0"),
    ("rs", "let n = 4;\nassert_eq!(half(n), 2);"),
    ("rs", "fn _takes(_: &dyn Till) {}"),
    ("proptest", "prop_assert!(total(a) >= b);"),
    ("swift", "let _: any Sendable = Till()"),
    ("swift", "let ready = expectation()\nTask { XCTAssertEqual(total(1), 1) }\nwait(for: [ready])"),
]


def judged(language, body):
    path, text = FILES[language]
    return verdicts(RULES, {path: text.replace("BODY", body.replace("\n", "\n "))})


@pytest.mark.parametrize(("verdict", "language", "body"), [(key, *each) for key in FLAWED for each in FLAWED[key]])
def test_a_flaw_gives_one_finding(verdict, language, body):
    assert judged(language, body) == [verdict]


@pytest.mark.parametrize(("language", "body"), HONEST)
def test_the_nearest_honest_test_passes(language, body):
    assert judged(language, body) == []


def test_a_suite_that_is_named_for_a_function_is_no_helper():
    loop = "for (const line of total(1)) { expect(line).toBe(1); }"
    text = f"import {{ total }} from './price';\ndescribe('total', () => {{ it('adds', () => {{ {loop} }}); }});"
    assert verdicts(RULES, {"price.test.ts": text}) == ["warn conditional-assertion"]


def test_a_guard_may_pick_among_the_cases_of_a_table():
    body = "const a = total(n);\nif (a.free) { expect(a.fee).toBe(0); }"
    text = f"import {{ total }} from './price';\nit.each([0, 1])('adds', (n) => {{\n{body}\n}});"
    assert verdicts(RULES, {"price.test.ts": text}) == ["warn conditional-assertion"]


def test_an_old_loop_is_left_in_peace():
    path, text = FILES["py"]
    base = {path: text.replace("BODY", "for line in total([1]):\n  assert line == 1")}
    assert verdicts(RULES, {path: base[path].replace("1", "2")}, base, everything=True) == []


def test_a_package_may_define_a_name_that_the_language_has_too():
    test = 'package price\nfunc TestMax(t *testing.T) {\na := 1\nif max(a, 2) != 2 { t.Error("wrong") }\n}\n'
    assert verdicts(RULES, {"price_test.go": test}) == []


def test_a_constant_beside_inline_tests_belongs_to_the_project():
    path, text = FILES["rs"]
    assert verdicts(RULES, {path: "const MOST: u32 = 4;\n" + text.replace("BODY", "assert!(MOST * 2 < 9);")}) == []


DECORATOR = (
    "def gives(wanted):\n def wrap(test):\n  def run():\n   assert test() == wanted\n  return run\n return wrap\n"
)
DECORATED = "@gives(3)\ndef test_total():\n return total(1)\n"


@pytest.mark.parametrize(
    "files",
    [
        {"tests/test_price.py": DECORATOR + DECORATED},
        {"tests/marks.py": DECORATOR, "tests/test_price.py": f"from tests.marks import gives\n{DECORATED}"},
        {"shop/marks.py": DECORATOR, "tests/test_price.py": f"from shop.marks import gives\n{DECORATED}"},
        {"tests/test_price.py": f"{DECORATOR}@gives(3)\nclass TestPrice:\n def test_total(self):\n  return total(1)\n"},
        {"AppTest.java": "import org.springframework.boot.X;\nclass AppTest {\n@Test\nvoid contextLoads() {}\n}"},
        {"AppTest.java": "@Wired\nclass AppTest {\n@Test\nvoid contextLoads() {}\n}"},
        {"AppTest.kt": "import org.springframework.boot.X\nclass AppTest {\n@Test\nfun `context loads`() {}\n}"},
        {"AppTest.java": "import io.vertx.X;\nclass AppTest {\n@Test\nvoid a(C c) { up(c.succeeding()); }\n}"},
    ],
)
def test_something_else_may_judge_a_test(files):
    assert verdicts(RULES, files) == []


def test_a_new_test_that_is_skipped_is_still_read_for_a_tautology():
    text = "#[test]\n#[ignore]\nfn adds() {\nlet paid = total(1);\nassert!(CLAIM);\n}\n"
    files = {"tests/price.rs": text.replace("CLAIM", "paid || !paid")}
    rules = ("verified-nothing/always-true",)
    assert verdicts(rules, files) == ["warn always-true"]
    assert verdicts(rules, {"tests/price.rs": files["tests/price.rs"] + "\n"}, files, everything=True) == []
    assert verdicts(rules, {"tests/price.rs": text.replace("CLAIM", "true")}) == []


@pytest.mark.parametrize(("later", "count"), [("day.Add(time.Hour)", 1), ("Due(day)", 0), ("time.Now()", 0)])
def test_subtests_that_only_work_out_dates(later, count):
    test = f"""
        package price
        import ("testing"; "time")
        func TestClosingTime(t *testing.T) {{
            t.Run("late", func(t *testing.T) {{
                day := time.Date(2020, 5, 1, 0, 0, 0, 0, time.UTC)
                later := {later}
                assert.True(t, later.After(day))
            }})
        }}
        """
    assert len(verdicts(("verified-nothing/runs-no-code",), {"price_test.go": test})) == count


@pytest.mark.parametrize(
    ("name", "body", "count"),
    [
        ("ReturnsErrorForNull", "var reply = Total(null);\nAssert.NotNull(reply);", 1),
        ("ReturnsErrorForNull", "var reply = Total(null);\nAssert.NotNull(reply.Error);", 0),
        ("Rounds", "var sum = Total(1);\n// For now, just check that there is one.\nAssert.NotNull(sum);", 1),
        ("Rounds", "var sum = Total(1);\nAssert.NotNull(sum);", 0),
    ],
)
def test_any_answer_is_too_little_where_more_was_meant(name, body, count):
    path, text = FILES["cs"]
    files = {path: text.replace("Adds", name).replace("BODY", body)}
    assert verdicts(RULES, files) == ["warn asserts-only-existence"] * count


@pytest.mark.parametrize(
    ("language", "body", "expected"),
    [
        ("ts", "const bill = total(1);\nif (!bill) return;\nexpect(bill.sum).toBe(1);", ["warn test-returns-early"]),
        ("rs", 'if env::var("DB").is_err() { eprintln!("skipping"); return; }\nassert_eq!(half(2), 1);', []),
        ("rs", 'if env::var("DB").is_err() { return; }\nassert_eq!(half(2), 1);', ["fail test-returns-early"]),
        ("go", "env := Start(t)\nsum := env.Total()\nif sum > 0 { assert.Equal(t, 1, sum) }", []),
    ],
)
def test_a_test_that_may_end_before_it_asserts(language, body, expected):
    path, text = FILES[language]
    assert verdicts(("silent-skip/test-returns-early",), {path: text.replace("BODY", body)}) == expected


def test_a_helper_may_get_the_real_code_by_default():
    text = "import { till } from './price';\nconst sum = (n, by = till) => by.total(n);\n"
    assert verdicts(RULES, {"price.test.ts": text + "it('adds', () => { expect(sum(1)).toBe(1); });"}) == []


@pytest.mark.parametrize(("runner", "status"), [("bun:test", "warn"), ("@jest/globals", "fail")])
def test_a_runner_that_waits_by_itself_leaves_a_doubt(runner, status):
    code = f"import {{ test }} from '{runner}';\ntest('no', async () => {{ expect(total(-1)).rejects.toThrow(); }});"
    checks = judge_files({"a.test.ts": code}, select=["verified-nothing/unawaited-assertion"])
    assert [each.status for each in checks] == [status]
