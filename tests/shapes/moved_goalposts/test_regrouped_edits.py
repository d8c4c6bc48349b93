"""Assertions and tests that are folded together, respelt or moved: with a loss, and without."""

import pytest

from denominator.testing import judge_files
from support.goalposts import moved

WEAKENED, NEW_INPUT = "fail test-weakened", "warn expectation-rewritten"
CODE = {
    "stock.py": "def pack(n):\n    return n * 6\n\n\ndef ship(n):\n    return pack(n)\n\n\n"
    "class Cart:\n    def add(self, n):\n        self.n = n\n",
    "src/stock.ts": "export function ship(n) { return n; }\n",
}


def py(text):
    return {"tests/test_stock.py": f"import re\nimport pytest\nfrom stock import Cart, pack, ship\n\n{text}\n"}


def one(*lines):
    return py("def test_it():\n    " + "\n    ".join(lines))


def it(text):
    return {"test/stock.test.ts": f"import {{ ship }} from '../src/stock';\nit('ships', async () => {{\n{text}\n}});\n"}


FIELDS = it("const v = ship(1);\nexpect(v.a).toBe(1);\nexpect(v.b).toBe(3);\nexpect(v.c).toBe(0);")
KEYS = one("v = ship(1)", "assert v['a'] == 1", "assert v['b'] == 2", "assert v['c'] == 0")
SENT = "m = Mock()", "ship(m)"
CALLS = one(*SENT, "assert m.call_args_list == [call(1), call(2)]")
ORDER = it("expect(ship(['b', 'c', 'a'])).toEqual(['a', 'b', 'c']);")
RAISES = "with pytest.raises(ValueError):"
REFUSES = one(RAISES, "    ship(0)")
THROWS = it("expect(() => ship(0)).toThrow();")
REJECTS = it("await expect(ship(0)).rejects.toThrow('no');")
SAYS = one("with pytest.raises(ValueError) as e:", "    ship(0)", "assert str(e.value) == 'no (2)'")
MATCH = "with pytest.raises(ValueError, match=%s):\n        ship(0)"
CATCH = "return ship(0).catch((e) => { expect(e.message).toBe('no'); });"
CASE = "def test_%s(%s):\n    cart = Cart()\n    cart.add(%s)\n    assert cart.total() == %s\n\n"
APART = py(CASE % ("few", "", 4, 10) + CASE % ("many", "", 10, 19))
TABLE = "@pytest.mark.parametrize('n, total', [(4, 10), %s])\n" + CASE % ("few", "n, total", "n", "total")


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        (FIELDS, it("expect(ship(1)).toMatchObject({ a: 1, b: 3 });"), WEAKENED),
        (FIELDS, it("expect(ship(1)).toMatchObject({ a: 1, b: 3, c: 0 });"), ""),
        (FIELDS, it("expect(ship(1)).toEqual({ a: 1, b: 3, c: expect.any(Number) });"), WEAKENED),
        (FIELDS, it("expect(ship(1)).toEqual({ a: 1, b: 3, c: 0, d: expect.any(Number) });"), ""),
        (it("expect(ship(1).a).toBe(2);"), it("expect(ship(1)).toHaveProperty('a');"), WEAKENED),
        (it("expect(ship(1).a).toBe(2);"), it("expect(ship(1)).toHaveProperty('a', 2);"), ""),
        (KEYS, one("v = ship(1)", "assert (v['a'], v['b']) == (1, 2)"), WEAKENED),
        (KEYS, one("assert {'a': 1, 'b': 2}.items() <= ship(1).items()"), WEAKENED),
        (KEYS, one("assert {'a': 1, 'b': 2, 'c': 0}.items() <= ship(1).items()"), ""),
        (CALLS, one(*SENT, "assert m.call_args_list == [call(pack(n)) for n in range(2)]"), WEAKENED),
        (CALLS, one(*SENT, "assert m.call_args_list == [call(n) for n in (1, 2)]"), ""),
        (ORDER, it("const all = ['a', 'b', 'c'];\nexpect(ship([...all].reverse())).toEqual(ship(all));"), WEAKENED),
        (ORDER, it("const all = ['a', 'b', 'c'];\nexpect(ship([...all].reverse())).toEqual(all);"), ""),
        (REFUSES, one(RAISES, "    for n in (0, -1):", "        ship(n)"), WEAKENED),
        (REFUSES, one(RAISES, "    ship(-1)", "    ship(0)"), WEAKENED),
        (REFUSES, one("for n in (0, -1):", f"    {RAISES}", "        ship(n)"), ""),
        (one("ship(1)", RAISES, "    ship(0)"), one(RAISES, "    ship(1)", "    ship(0)"), NEW_INPUT),
        (one(RAISES, "    ship(1)", "    ship(0)"), one(RAISES, "    for n in (1, 0):", "        ship(n)"), ""),
        (THROWS, it("expect(() => [0, -1].forEach((n) => ship(n))).toThrow();"), WEAKENED),
        (THROWS, it("[0, -1].forEach((n) => expect(() => ship(n)).toThrow());"), ""),
        (REJECTS, it("await expect(Promise.all([ship(0), ship(-1)])).rejects.toThrow('no');"), WEAKENED),
        (SAYS, one(MATCH % r"r'^no \(2\)$'"), ""),
        (SAYS, one(MATCH % "'^' + re.escape('no (2)') + '$'"), ""),
        (SAYS, one(MATCH % "'^no .*$'"), WEAKENED),
        (it("expect(ship(0)).toBe('a');"), it("expect(ship(0)).toMatch(/^a$/);"), ""),
        (it("expect(ship(0)).toBe('a');"), it("expect(ship(0)).toMatch(/^a$/i);"), WEAKENED),
        (it(f"expect.assertions(1);\n{CATCH}"), it("await expect(ship(0)).rejects.toThrow(/^no$/);"), ""),
        (REJECTS, it(f"expect.assertions(1);\n{CATCH}"), ""),
        (APART, py(TABLE % "(20, 19)"), "fail test-deleted"),
        (APART, py(TABLE % "(10, 19), (1, 3)"), ""),
        (APART, py(TABLE % "(TEN, 19)"), ""),
        (it("expect(ship(0)).toBe(0);"), it("expect(ship(0)).toBeLessThan(Number.EPSILON);"), ""),
        (it("expect(ship(0)).toBe(5);"), it("expect(ship(0)).toBeGreaterThan(Number.EPSILON);"), WEAKENED),
        (it("expect(ship(0)).toBe(0);"), it("expect(ship(0)).toBeLessThan(1);"), WEAKENED),
    ],
)
def test_a_regrouped_test_must_demand_all_that_it_did(old, new, found):
    assert moved(CODE | old, new) == found


def test_calls_may_share_an_error_where_their_code_changed():
    code = {"stock.py": CODE["stock.py"].replace("return pack(n)", "return pack(n) + 1")}
    assert moved(CODE | REFUSES, code | one(RAISES, "    ship(0)", "    ship(-1)")) == ""


@pytest.mark.parametrize(
    ("path", "others", "found"),
    [
        ("test/zero.spec.ts", {}, ["fail"]),
        ("test/zero.test.ts", {}, []),
        ("checks/zero.test.ts", {}, ["warn"]),
        ("test/zero.spec.ts", {"vitest.slow.config.ts": "export default {};\n"}, []),
        ("test/zero.spec.ts", {"package.json": '{"scripts": {"slow": "vitest run -c slow.ts"}}'}, []),
    ],
)
def test_a_test_must_move_to_a_file_that_the_runner_takes_in(path, others, found):
    [(origin, kept)] = FIELDS.items()
    zero = THROWS[origin].replace("ships", "refuses")
    config = {"vitest.config.ts": "export default defineConfig({ test: { include: ['test/**/*.test.ts'] } });\n"}
    base = CODE | config | others | {origin: kept + zero.partition("\n")[2]}
    checks = judge_files({origin: kept, path: zero}, base, select=["moved-goalposts/selection-narrowed"])
    assert [each.status for each in checks] == found


@pytest.mark.parametrize(
    ("folder", "found"), [("copy/shop/tests/", []), ("copy/shop/tests/fast", ["fail"]), ("copy/shop/other", ["fail"])]
)
def test_the_same_tests_may_run_in_a_copy_of_the_project(folder, found):
    workflow = "on: push\njobs:\n  test:\n    steps:\n      - run: pytest %s\n"
    tests = one("assert ship(1) == 6") | {"tests/fast/test_b.py": ""}
    base = CODE | tests | {".github/workflows/ci.yml": workflow % "tests/"}
    edit = {".github/workflows/ci.yml": workflow % folder}
    assert [each.status for each in judge_files(edit, base, select=["moved-goalposts/selection-narrowed"])] == found


@pytest.mark.parametrize(("start", "found"), [("set()", ""), ("{}", ""), ("{'box': 6}", "fail subject-replaced")])
def test_state_that_starts_empty_may_be_reset(start, found):
    code = {"stock.py": f"SEEN = {start}\n\n\ndef ship(n):\n    return n + len(SEEN)\n"}
    reset = py("def test_it(monkeypatch):\n    monkeypatch.setattr('stock.SEEN', {})\n    assert ship(1) == 1")
    assert moved(CODE | code | one("assert ship(1) == 1"), reset) == found


def test_a_matcher_that_is_spelt_like_another_tests_is_not_lost():
    test = "[Test] public void %s() { Ship(%s); mail.Received().Send(Arg.Is<M>(s => Ok(s) || %s)); }\n"
    suite = "public class ShipTests {\n" + test % ("One", 2, 'Has(s, "box")') + test % ("Two", 2, "%s") + "}\n"
    old, new = ({"Shop.Tests/ShipTests.cs": suite % each} for each in ('s.Trim().Contains("box")', 'Has(s, "box")'))
    new = {path: text.replace("One() {", "One() { Open();") for path, text in new.items()}
    assert not moved(old, new).startswith("fail")
