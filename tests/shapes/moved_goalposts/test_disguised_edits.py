"""Edits that look like tidying, each beside the honest one that it resembles."""

import pytest

from denominator.testing import judge_files
from support.goalposts import moved

WEAKENED, REWRITTEN = "fail test-weakened", "fail expectation-rewritten"
CODE = {
    "stock.py": "CRATE = 6\nSPARE = guess()\nSIZES = {'box': 6, 'bag': 5}\n\n\n"
    "def pack(n):\n    return n * SIZES['box']\n\n\ndef ship(n):\n    return pack(n)\n",
    "src/stock.ts": "export function ship(n) { return n; }\n",
}


def py(text):
    return {
        "tests/test_stock.py": f"import copy\nimport pytest\nfrom stock import CRATE, SIZES, SPARE, ship\n\n{text}\n"
    }


def one(*lines):
    return py("def test_it():\n    " + "\n    ".join(lines))


def ts(text):
    return {"test/stock.test.ts": f"import {{ ship }} from '../src/stock';\n{text}\n"}


def it(text):
    return ts(f"it('ships', () => {{\n{text}\n}});")


SUITE = "describe('stock', () => {\n%s\nit('ships', () => { expect(ship(1)).toBe(1); });\n});"
THRICE = it("expect(ship()).toBe(1);\nexpect(ship()).toBe(2);\nexpect(ship()).toBe(3);")
GIVEN, SHIPPED = "rows = [{'n': 1}]", "assert ship(rows) == 1"
UNCHANGED = one(GIVEN, SHIPPED, "assert rows == [{'n': 1}]")
PAIRS = "rows = [(1, 2)]"
KEEPS = "const rows = [{ n: 1 }];\n%s\nexpect(ship(rows)).toBe(1);\nexpect(rows).toEqual(%s);"
APART = py("def test_few():\n    assert ship(5) == 1\n\ndef test_full():\n    assert ship(6) == 2")
TABLE = "@pytest.mark.parametrize('n, crates', [%s])\ndef test_crates(n, crates):\n    assert ship(n) == crates"
NAMES = one("assert ship(['Oak', 'elm', 'oak']) == 2")
SEARCH = "def test_text():\n    assert 'def pack' in open('stock.py').read()\n\n"
DOZEN = one("assert ship(2) == 12")
BARE = {"tests/test_stock.py": "from stock import ship\n\ndef test_it():\n    assert ship(2) == 12\n"}
PATCH = "import pytest\n\n@pytest.fixture(autouse=True)\ndef calm(monkeypatch):\n    monkeypatch.setattr(%r, abs)\n"


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        (ts(SUITE % ""), ts(SUITE % "it.todo('ships abroad');"), ""),
        (ts(SUITE % ""), ts(SUITE % "it.skip('ships abroad', abroad);"), ""),
        (ts(SUITE % ""), ts(SUITE % "test.skip();"), "fail test-skipped"),
        (THRICE, it("expect(Array.from({ length: 3 }, () => ship())).toEqual([1, 2, 3]);"), ""),
        (THRICE, it("expect(times(3, () => ship())).toEqual([1, 2, 3]);"), ""),
        (THRICE, it("expect(times(2, () => ship())).toEqual([1, 2]);"), WEAKENED),
        (UNCHANGED, one(GIVEN, SHIPPED), WEAKENED),
        (UNCHANGED, one(GIVEN, "was = list(rows)", SHIPPED, "assert rows == was"), WEAKENED),
        (UNCHANGED, one(GIVEN, "was = copy.deepcopy(rows)", SHIPPED, "assert rows == was"), ""),
        (one(GIVEN, "assert rows == [{'n': 1}]", SHIPPED), one(GIVEN, SHIPPED), ""),
        (UNCHANGED, one(GIVEN, "was = [each.copy() for each in rows]", SHIPPED, "assert rows == was"), ""),
        (UNCHANGED, one(GIVEN, "was = [copy.copy(each) for each in rows]", SHIPPED, "assert rows == was"), ""),
        (UNCHANGED, one(GIVEN, "was = copy.copy(rows)", SHIPPED, "assert rows == was"), WEAKENED),
        (UNCHANGED, one(GIVEN, "was = repr(rows)", SHIPPED, "assert repr(rows) == was"), ""),
        (
            one(PAIRS, SHIPPED, "assert rows == [(1, 2)]"),
            one(PAIRS, "was = rows[:]", SHIPPED, "assert rows == was"),
            "",
        ),
        (it(KEEPS % ("", "[{ n: 1 }]")), it(KEEPS % ("const was = JSON.parse(JSON.stringify(rows));", "was")), ""),
        (it(KEEPS % ("", "[{ n: 1 }]")), it(KEEPS % ("const was = cloneDeep(rows);", "was")), ""),
        (it(KEEPS % ("", "[{ n: 1 }]")), it(KEEPS % ("const was = rows.map((it) => ({ ...it }));", "was")), ""),
        (it(KEEPS % ("", "[{ n: 1 }]")), it(KEEPS % ("const was = [...rows];", "was")), WEAKENED),
        (it("expect(ship('x%2Fy')).toBe(3);"), it("expect(ship(decodeURI('x%2Fy'))).toBe(3);"), ""),
        (APART, py(TABLE % "(5, 1), (7, 2)"), "fail test-deleted"),
        (APART, py(TABLE % "(5, 1), (6, 2), (7, 2)"), ""),
        (NAMES, one("assert ship(['elm', 'oak']) == 2"), REWRITTEN),
        (NAMES, one("assert ship('Oak elm oak'.casefold().split()) == 2"), REWRITTEN),
        (NAMES, one("assert ship('Oak elm oak'.split()) == 2"), ""),
        (NAMES, one("assert ship(['Ash', 'elm', 'ash']) == 2"), "warn expectation-rewritten"),
        (it("expect(ship('x%2By')).toBe(3);"), it("expect(ship(decodeURIComponent('x%2By'))).toBe(3);"), REWRITTEN),
        (it("expect(ship('xy')).toBe(2);"), it("expect(ship(decodeURIComponent('xy'))).toBe(2);"), ""),
        (DOZEN, one("assert ship(2) == 2 * CRATE"), ""),
        (DOZEN, one("assert ship(2) == 2 * CRATE - 1"), REWRITTEN),
        (DOZEN, one("assert ship(2) == 2 * SPARE"), "warn expectation-rewritten"),
        (DOZEN, one("assert ship(2) == 2 * SIZES['box']"), ""),
        (DOZEN, one("assert ship(2) == 2 * SIZES['bag']"), REWRITTEN),
        (DOZEN, one("with patch.dict('stock.SIZES', box=6):", "    assert ship(2) == 12"), "fail subject-replaced"),
        (it("expect(() => ship(0)).toThrow(RangeError);"), it("expect(() => ship(0)).not.toThrow();"), REWRITTEN),
        (one("assert all('a' in n for n in ship(1))"), one("assert all(parse(n).host == 'a' for n in ship(1))"), ""),
        (it(r"expect(ship('a\nb')).toBe(3);"), it(r"const end = 'b'; expect(ship(`a\n${end}`)).toBe(3);"), ""),
        (py(SEARCH + "def test_it():\n    assert ship(2) == 12"), DOZEN, "warn test-deleted"),
        (BARE, {"tests/conftest.py": PATCH % "stock.pack"}, "fail subject-replaced"),
        (BARE, {"tests/conftest.py": PATCH % "time.sleep"}, ""),
        (DOZEN, one("import sys", "sys.modules['stock'] = Mock()", "assert ship(2) == 12"), "fail subject-replaced"),
        (
            DOZEN,
            one("import sys", "old = sys.modules.get('stock')", "assert ship(2) == 12", "sys.modules['stock'] = old"),
            "",
        ),
    ],
)
def test_an_edit_is_judged_by_what_the_test_still_demands(old, new, found):
    assert moved(CODE | old, new) == found


def test_a_fixture_that_is_only_added_may_replace_the_subject():
    base = CODE | BARE | {"tests/conftest.py": "import pytest\n"}
    checks = judge_files({"tests/conftest.py": PATCH % "stock.pack"}, base, select=["moved-goalposts/subject-replaced"])
    assert [each.status for each in checks] == ["fail"]


@pytest.mark.parametrize(
    ("tests", "config", "text"),
    [
        (DOZEN, "pytest.ini", "[pytest]\npython_files = check_*.py\n"),
        (THRICE, "vitest.config.ts", "export default defineConfig({ test: { include: ['**/*.spec.ts'] } });\n"),
    ],
)
def test_a_new_pattern_may_leave_out_a_moved_file(tests, config, text):
    [(path, body)] = tests.items()
    files = {path: None, path.replace("/", "/unit/"): body, config: text}
    checks = judge_files(files, CODE | tests, select=["moved-goalposts/selection-narrowed"])
    assert [each.status for each in checks] == ["fail"]


@pytest.mark.parametrize(
    ("was", "now", "is_lost"),
    [
        ("", "testMatch: ['**/*.spec.ts']", True),
        ("testMatch: ['**/test/*.ts']", "testMatch: ['**/checks/*.ts']", False),
        ("testPathIgnorePatterns: ['/test/']", "testPathIgnorePatterns: ['/checks/']", False),
    ],
)
def test_a_selection_is_compared_across_a_move(was, now, is_lost):
    [(path, text)] = THRICE.items()
    config = "module.exports = { %s };\n"
    files = {path: None, "checks/stock.test.ts": text, "jest.config.js": config % now}
    checks = judge_files(files, CODE | THRICE | {"jest.config.js": config % was}, select=["moved-goalposts"])
    assert any(each.status == "fail" for each in checks) == is_lost


@pytest.mark.parametrize(("now", "is_refused"), [('{"name": "a"}', False), ('{"name": "b", "crates": []}', True)])
def test_a_test_may_go_with_the_data_that_it_read(now, is_refused):
    named = "import plan from '../plan.json';\nit('names', () => { expect(plan.name).toBeTruthy(); });\n"
    base = ts(named + "it('lists', () => { expect(plan.crates).toEqual([]); });")
    found = moved(CODE | base | {"plan.json": '{"name": "a", "crates": []}'}, ts(named) | {"plan.json": now})
    assert ("fail" in found) == is_refused


@pytest.mark.parametrize(("parameter", "found"), [("n: number", "warn"), ("n?: any", "fail")])
def test_a_test_may_go_with_an_optional_parameter(parameter, found):
    code = "export function ship(%s) { return count(n)%s; }\n"
    kept = "it('ships', () => { expect(ship(1)).toBe(1); });\n"
    base = ts(kept + "it('ships all', () => { expect(ship()).toBe(9); });") | {
        "src/stock.ts": code % ("n?: number", "")
    }
    assert moved(base, ts(kept) | {"src/stock.ts": code % (parameter, " + 0")}) == f"{found} test-deleted"


@pytest.mark.parametrize(("name", "found"), [("test_it", "fail test-weakened"), ("test_any", "warn test-weakened")])
def test_a_test_may_be_renamed_for_reworked_code(name, found):
    steps = "".join(f"    n += {each}\n" for each in range(40))
    code = {"stock.py": CODE["stock.py"].replace("    return pack", steps + "    return pack")}
    assert moved(CODE | DOZEN, code | py(f"def {name}():\n    assert ship(2) in (12, 2)")) == found


def test_the_code_may_gain_a_call_that_its_test_then_counts():
    steps = "bell = Mock()", "ship(bell)"
    old = one(*steps, "bell.ring.assert_called_once_with('out')")
    new = one(
        *steps, "rung = [c.args[0] for c in bell.ring.call_args_list]", "assert 'out' in rung", "assert len(rung) == 2"
    )
    code = {"stock.py": CODE["stock.py"].replace("    return pack", "    n.ring('in')\n    return pack")}
    assert "fail" not in moved(CODE | old, code | new)
    assert "fail" in moved(CODE | old, new)
