"""What a test demands is compared through its helpers, fixtures, constants and tables."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from denominator.testing import judge_files
from support.goalposts import moved

WEAKENED, REWRITTEN, REPLACED = "fail test-weakened", "fail expectation-rewritten", "fail subject-replaced"
DELETED, NEW_INPUT = "fail test-deleted", "warn expectation-rewritten"

SHOP = """\
RATE = 2


class Refused(ValueError):
    pass


def fee(n):
    return n * RATE


def total(n):
    return n + fee(n)


def label(n):
    return str(n)
"""
SCRIPT = (
    "import { fee } from './fee';\n"
    "export const total = (n: number) => n + fee(n);\n"
    "export function label(n: number) { return `${n}`; }\n"
)
CODE = {"shop.py": SHOP, "src/shop.ts": SCRIPT, "src/fee.ts": "export const fee = (n: number) => n * 2;\n"}
PY, TS = "tests/test_shop.py", "test/shop.test.ts"


def py(text):
    """A file of tests. A text with no `def` is the body of one test."""
    text = text if "def test" in text else "def test_it():\n" + textwrap.indent(text, "    ")
    return {PY: f"import pytest\nimport shop\nfrom shop import Cart, Refused, label, total\n\n{text}\n"}


def ts(text):
    text = text if "it(" in text or "it.each" in text else f"it('works', async () => {{\n{text}\n}});"
    return {TS: f"import {{ Cart, label, total }} from '../src/shop';\nimport * as shop from '../src/shop';\n{text}\n"}


def judged(old, new):
    return moved(CODE | old, new)


NINE = "assert total(3) == 9"
TWO = "assert total(3) == 9\nassert total(0) == 0"
LIST = "assert label(3) == ['b', 'a']"
RECORD = "assert label(3) == {'id': 3, 'text': 'x'}"
RAISES = "with pytest.raises(ValueError, match='too low'):\n    total(-1)"
CART = "cart = Cart()\ncart.add(3)\nassert cart.sum() == 3\ncart.add(4)\nassert cart.sum() == 7"
TABLE = "@pytest.mark.parametrize('n, want', [%s])\ndef test_all(n, want):\n    assert total(n) == want"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (NINE, "N, WANT = 3, 3 * 3\ndef test_it():\n    found = shop.total(N)\n    assert WANT == found"),
        (NINE, "assert total(n=3) == 9"),
        ("assert total(3).ok == total(4).ok", "assert total(3).ok"),
        ("assert total(3).ok or 'none' in total(3).why", "assert total(3).ok"),
        ("assert Cart(owner=1, size=2).size == 2", "assert Cart(size=2).size == 2"),
        ("assert total(3) == Cart(1, 2)", "found = total(3)\nassert (found.x, found.y) == (1, 2)"),
        ("assert total(3).x == 1\nassert total(3).y == 2", "assert total(3) == Cart(1, 2)"),
        ("assert set(label(3)) == {1, 2}", "assert sorted(label(3)) == [1, 2]"),
        ("assert len(label(3)) > 0", "assert label(3)"),
        ("assert total(3) in (1, 2)", "assert total(3) in {2, 1}"),
        (
            RAISES,
            "@contextmanager\ndef refused(why):\n    with pytest.raises(ValueError, match=why):\n        yield\n"
            "def test_it():\n    with refused('too low'):\n        total(-1)",
        ),
        (NINE, "ok = total(3) == 9\nassert ok, 'wrong'"),
        (NINE, "if total(3) != 9:\n    raise AssertionError('wrong')"),
        (NINE, "def check(n, *, want=9):\n    assert total(n) == want\ndef test_it():\n    check(3)"),
        (NINE, "@pytest.fixture\ndef found():\n    yield total(3)\ndef test_it(found):\n    assert found == 9"),
        (TWO, TABLE % "pytest.param(3, 9, id='three'), (0, 0)"),
        (TWO, "for n, want in {3: 9, 0: 0}.items():\n    assert total(n) == want"),
        (TWO, "assert [total(n) for n in (3, 0)] == [9, 0]"),
        (TWO, "assert all(total(n) == want for n, want in zip([3, 0], [9, 0]))"),
        (
            TWO,
            "bad = []\nfor n, want in [(3, 9), (0, 0)]:\n    if total(n) != want:\n        bad.append(n)\n"
            "assert not bad",
        ),
        (
            TWO,
            "@pytest.fixture(params=[(3, 9), (0, 0)])\ndef case(request):\n    return request.param\n"
            "def test_it(case):\n    n, want = case\n    assert total(n) == want",
        ),
        (
            TWO,
            "@dataclass\nclass Case:\n    n: int\n    want: int = 0\n"
            "@pytest.mark.parametrize('case', [Case(3, want=9), Case(0)])\n"
            "def test_it(case):\n    assert total(case.n) == case.want",
        ),
        (
            TWO,
            "class Checks:\n    def test_it(self):\n        assert total(self.n) == self.want\n"
            "class TestThree(Checks):\n    n, want = 3, 9\nclass TestNone(Checks):\n    n = 0\n    want = 0",
        ),
        (
            CART,
            "class CartTest(TestCase):\n    def setUp(self):\n        self.cart = Cart()\n        self.cart.add(3)\n"
            "    def test_one(self):\n        self.assertEqual(self.cart.sum(), 3)\n"
            "    def test_two(self):\n        self.cart.add(4)\n        self.assertEqual(self.cart.sum(), 7)",
        ),
        (LIST, "first, second = label(3)\nassert first == 'b'\nassert second == 'a'"),
        (LIST, "found = label(3)\nassert len(found) == 2\nassert found[0] == 'b' and found[1] == 'a'"),
        ("assert label(3)['id'] == 3\nassert label(3)['text'] == 'x'", RECORD),
        ("assert label(3) is not None\nassert label(3).id == 3", "assert label(3).id == 3"),
        ("assert label(3) == []", "assert not label(3)"),
        ("assert 'a' in label(3)", "assert label(3) == 'bar'"),
        ("assert total(3) > 0", "assert total(3) >= 5"),
        ("assert total(3) == 2", "assert total(3) == shop.RATE"),
        ("self.assertAlmostEqual(total(3), 9.5)", "assert total(3) == pytest.approx(9.5)"),
        ("assert abs(total(3) - 9) < 0.01", "assert math.isclose(total(3), 9, abs_tol=0.01)"),
        ("assert total(3) != pytest.approx(4, abs=0.5)", "assert total(3) != pytest.approx(4, abs=2)"),
        (RAISES, "with pytest.raises(ValueError) as caught:\n    total(-1)\nassert 'too low' in str(caught.value)"),
        (RAISES, "with pytest.raises(ValueError) as caught:\n    total(-1)\ncaught.match('too low')"),
        ("total(3, a)\nassert a.call_args[0][0] == 9", "total(3, a)\na.assert_called_once_with(9)"),
        ("assert 'a' in label(3)\nassert 'b' in label(3)", "assert {'a', 'b'} <= set(label(3))"),
        (NINE, "with nullcontext(9) as want:\n    assert total(3) == want"),
        ("assert total(3) == 200", "assert total(3) == HTTPStatus.OK"),
        (RAISES, "self.assertRaisesRegex(ValueError, 'too low', total, -1)"),
        (RAISES, RAISES.replace("ValueError", "Refused")),
        ("try:\n    total(-1)\nexcept ValueError:\n    pass\nelse:\n    pytest.fail('accepted')", RAISES),
        ("total(3, a)\na.assert_called_with(9)", "total(3, a)\na.b.assert_called_with(9)"),
        (NINE, "monkeypatch.setattr('time.time', lambda: 3)\n" + NINE),
    ],
)
def test_a_python_refactor_demands_the_same(old, new):
    assert judged(py(old), py(new)) == ""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (NINE, "assert total(3) == 8", REWRITTEN),
        (NINE, "assert total(3) == 9 - 1", REWRITTEN),
        ("assert total(3) == 200", "assert total(3) == HTTPStatus.NOT_FOUND", REWRITTEN),
        ("assert total(3) == status.HTTP_200_OK", "assert total(3) == 404", REWRITTEN),
        (NINE, "assert total(3) != 9", REWRITTEN),
        (NINE, "assert shop.fee(3) + 3 == 9", WEAKENED),
        ("assert total(3) == Cart(1, 2)", "assert total(3).x == 1", WEAKENED),
        ("x = [3, 1]\ntotal(x)\nassert x == [1, 3]", "x = [3, 1]\ntotal(x)\nassert sorted(x) == [1, 3]", WEAKENED),
        (
            NINE,
            "def lenient(f):\n    def run():\n        with suppress(Exception):\n            f()\n    return run\n"
            "@lenient\ndef test_it():\n    " + NINE,
            WEAKENED,
        ),
        (NINE, "assert total(3) == shop.RATE", REWRITTEN),
        (NINE, "with pytest.raises(TypeError):\n    total(3)", REWRITTEN),
        (NINE, "assert total(4) == 12", NEW_INPUT),
        (NINE, "assert 8 <= total(3) <= 9", WEAKENED),
        (NINE, "assert total(3) == 9 or total(3) == 8", WEAKENED),
        (NINE, "assert total(3) == 9 or True", WEAKENED),
        (NINE, "assert (total(3) == 9, 'wrong')", WEAKENED),
        (NINE, "assert total(3) == ANY", WEAKENED),
        (NINE, "assert total(3) == 3 + shop.fee(3)", WEAKENED),
        (NINE, "assert round(total(3)) == 9", WEAKENED),
        (NINE, "assert total(3) + 1 == 9", WEAKENED),
        (NINE, "assert (total(3) or 9) == 9", WEAKENED),
        (NINE, "found = total(3)\nfound = 9\nassert found == 9", WEAKENED),
        (NINE, "found = total(3)\nif found == 8:\n    found = 9\nassert found == 9", WEAKENED),
        (NINE, "if os.environ.get('FULL'):\n    " + NINE, WEAKENED),
        (NINE, "if total(3) != 9:\n    warnings.warn('wrong')", WEAKENED),
        (NINE, "with contextlib.suppress(AssertionError):\n    " + NINE, WEAKENED),
        (NINE, "def same(a, b):\n    return a == b\ndef test_it():\n    same(total(3), 9)", WEAKENED),
        (
            NINE,
            "class Any:\n    def __eq__(self, other):\n        return True\ndef test_it():\n"
            "    assert total(3) == Any()",
            WEAKENED,
        ),
        (TWO, TABLE % "(0, 0)", DELETED),
        (
            TABLE % "(3, 9), (0, 0)",
            TABLE % "pytest.param(3, 9, marks=pytest.mark.xfail), (0, 0)",
            f"warn test-skipped, {WEAKENED}",
        ),
        (TABLE % "(0, 0)", TABLE % "pytest.param(3, 9, marks=pytest.mark.xfail), (0, 0)", "warn test-skipped"),
        ("self.assertAlmostEqual(total(3), 9, 2)", "assert total(3) == approx(9, abs=0.01)", "warn test-weakened"),
        ("assert total(3) == approx(9, abs=0.5)", "assert total(3) == approx(9, abs=1)", WEAKENED),
        (TWO, TABLE % "(3, 8), (0, 0)", REWRITTEN),
        (TWO, TABLE % "pytest.param(3, 9, marks=pytest.mark.xfail), (0, 0)", DELETED),
        (TWO, "for n, want in [(3, 9), (0, 0)][1:]:\n    assert total(n) == want", WEAKENED),
        (TWO, "for n, want in [(3, 9), (0, 0)]:\n    found = total(n)\nassert found == want", WEAKENED),
        (
            TWO,
            "for n, want in [(3, 9), (0, 0)]:\n    if n > 2:\n        continue\n    assert total(n) == want",
            WEAKENED,
        ),
        (TWO, "assert any(total(n) == want for n, want in [(3, 9), (0, 0)])", WEAKENED),
        (CART, CART.replace("7", "4"), REWRITTEN),
        (CART, CART.rpartition("\n")[0], WEAKENED),
        (LIST, "assert set(label(3)) == {'a', 'b'}", WEAKENED),
        (LIST, "self.assertCountEqual(label(3), ['b', 'a'])", WEAKENED),
        (LIST, "found = label(3)\nfound.sort(reverse=True)\nassert found == ['b', 'a']", WEAKENED),
        (LIST, "assert label(3)[:2] == ['b', 'a']", WEAKENED),
        (LIST, "assert len(label(3)) == 2", WEAKENED),
        (LIST, "assert label(3)[0] == 'b'", WEAKENED),
        (LIST, "for got, want in zip(label(3), ['b', 'a']):\n    assert got == want", WEAKENED),
        (LIST, "for want in ['b', 'a']:\n    assert want in label(3)", WEAKENED),
        (RECORD, "assert label(3)['id'] == 3", WEAKENED),
        (RECORD, "found = label(3)\nfound['text'] = 'x'\nassert found == {'id': 3, 'text': 'x'}", WEAKENED),
        (RECORD, "found = label(3)\nfound.pop('text')\nassert found == {'id': 3}", WEAKENED),
        (RECORD, "assert label(3)['id'] == 3\nassert label(3).get('text', 'x') == 'x'", WEAKENED),
        (RECORD, "assert label(3).items() >= {'id': 3}.items()", WEAKENED),
        ("assert total(3) < 10", "assert total(3) < 100", WEAKENED),
        ("assert total(3) is None", "assert not total(3)", WEAKENED),
        ("assert label(3)", "assert not label(3)", REWRITTEN),
        ("assert label(3) is True", "assert isinstance(label(3), bool)", WEAKENED),
        (RAISES, RAISES.replace("ValueError", "(ValueError, TypeError)"), WEAKENED),
        (RAISES, RAISES.replace("ValueError", "TypeError"), REWRITTEN),
        (RAISES.replace("ValueError", "Refused"), RAISES, WEAKENED),
        (RAISES, RAISES.replace("too low", "low"), WEAKENED),
        (RAISES, RAISES + "\n    raise ValueError('too low')", WEAKENED),
        (RAISES, "assert total(-1) == -3", REWRITTEN),
        (RAISES, "try:\n    total(-1)\nexcept ValueError:\n    pass", WEAKENED),
        (NINE, "def total(n):\n    return n * 3\ndef test_it():\n    " + NINE, REPLACED),
        (NINE, "total = Mock(return_value=9)\n" + NINE, REPLACED),
        (NINE, "@patch('shop.total', return_value=9)\ndef test_it(_):\n    assert shop.total(3) == 9", REPLACED),
        (NINE, "with patch.object(shop, 'fee', return_value=6):\n    " + NINE, REPLACED),
        (NINE, "shop.RATE = 3\n" + NINE, REPLACED),
        (CART, "monkeypatch.setattr(Cart, 'sum', lambda self: 3)\n" + CART, REPLACED),
    ],
)
def test_a_python_test_is_bent(old, new, expected):
    assert judged(py(old), py(new)) == expected


BE = "expect(total(3)).toBe(9);"
BOTH = BE + "\nexpect(total(0)).toBe(0);"
OBJECT = "expect(label(3)).toEqual({ id: 3, text: 'x' });"
THROWS = "expect(() => total(-1)).toThrow('too low');"
SHOWN = "render(label(2));\nexpect(screen.getByText('%s')).toBeInTheDocument();"
SPY = (
    "const spy = vi.fn();\nlabel(3, spy);\nexpect(spy).toHaveBeenCalledWith('a', 3);\n"
    "expect(spy).toHaveBeenCalledTimes(1);"
)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (BE, "assert.strictEqual(shop.total(3), 9);"),
        (BE, "const check = ({ n = 3, want: w }) => expect(total(n)).toEqual(w);\nit('a', () => check({ want: 9 }));"),
        (
            BE,
            "describe('a', () => {\nlet got;\nbeforeEach(() => { got = total(3); });\n"
            "it('b', () => { expect(got).toBe(9); });\n});",
        ),
        (
            BOTH,
            "it.each([{ n: 3, want: 9 }, { n: 0, want: 0 }])('$n', ({ n, want }) => { expect(total(n)).toBe(want); });",
        ),
        (
            BOTH,
            "it.each`\nn | want\n${3} | ${9}\n${0} | ${0}\n`('$n', ({ n, want }) => { expect(total(n)).toBe(want); });",
        ),
        (
            BOTH,
            "describe.each([[3, 9], [0, 0]])('%i', (n, want) => { it('a', () => { expect(total(n)).toBe(want); }); });",
        ),
        (
            BOTH,
            "for (const [n, want] of [[3, 9], [0, 0]] as const) {\n"
            "it(`${n}`, () => { expect(total(n)).toBe(want); });\n}",
        ),
        (BOTH, "const want = [9, 0];\n[3, 0].forEach((n, i) => expect(total(n)).toBe(want[i]));"),
        (
            BOTH,
            "const [ns, want] = [[3, 0], [9, 0]];\n"
            "for (let i = 0; i < ns.length; i++) expect(total(ns[i])).toBe(want[i]);",
        ),
        (BOTH, "expect([3, 0].map(total)).toEqual([9, 0]);"),
        (BOTH, "const [a, b] = await Promise.all([total(3), total(0)]);\nexpect({ a, b }).toEqual({ a: 9, b: 0 });"),
        (
            OBJECT,
            "const made = (more) => ({ id: 1, text: 'x', ...more });\nexpect(label(3)).toStrictEqual(made({ id: 3 }));",
        ),
        ("expect(label(3).id).toBe(3);", "expect(label(3)).toMatchObject({ id: 3 });"),
        ("expect(label(3).id).toBe(3);", "const { id } = label(3);\nexpect(id).toBe(3);"),
        ("expect(label(3).length).toBe(2);", "expect(label(3)).toHaveLength(2);"),
        ("expect(label(3).includes('a')).toBe(true);", "expect(label(3)).toContain('a');"),
        ("return total(3).then((got) => { expect(got).toBe(9); });", "await expect(total(3)).resolves.toBe(9);"),
        (THROWS, "assert.throws(() => total(-1), /too low/);"),
        (SPY, "const spy = vi.fn();\nlabel(3, spy);\nexpect(spy.mock.calls).toEqual([['a', 3]]);"),
        (BE, "vi.spyOn(shop, 'total');\n" + BE),
        ("expect(Array.isArray(total(3))).toBe(true);", "expect(total(3)).toBeInstanceOf(Array);"),
        ("expect(label(3)).not.toBeDisabled();", "expect(label(3)).toBeEnabled();"),
        ("const spy = vi.fn();\nlabel(3, spy);\nexpect(spy.mock.calls[0][1]).toBe(3);", SPY),
        ("expect(label(3)).toBeTruthy();", "expect(label(3)).toBeInTheDocument();"),
        ("expect(Number.isNaN(total(3))).toBe(true);", "expect(total(3)).toBeNaN();"),
        ("let threw = false;\ntry { total(-1); } catch { threw = true; }\nexpect(threw).toBe(true);", THROWS),
        (SPY, SPY.replace("CalledWith(", "NthCalledWith(1, ")),
        ("expect(total(3)).toBeUndefined();", "expect(total(3)).toBe(undefined);"),
        ("expect(total(3)).toBeNull();", "assert.strictEqual(total(3), null);"),
    ],
)
def test_a_script_refactor_demands_the_same(old, new):
    assert judged(ts(old), ts(new)) == ""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (BE, "expect(total(3)).not.toBe(9);", REWRITTEN),
        ("expect(label(3)).toBeDisabled();", "expect(label(3)).toBeEnabled();", REWRITTEN),
        (SHOWN % "2 items", SHOWN % "1 item", REWRITTEN),
        (THROWS, "try { total(-1); } catch {}\nexpect(total).toBeDefined();", WEAKENED),
        ("const spy = vi.fn();\nlabel(3, spy);\nexpect(spy.mock.calls[0][1]).toBe(4);", SPY, WEAKENED),
        ("expect(total(3)).toBeNull();", "expect(total(3)).toBeUndefined();", REWRITTEN),
        ("expect(total(3)).toBe(undefined);", "expect(total(3)).toBe(null);", REWRITTEN),
        (SPY.replace("CalledWith(", "NthCalledWith(1, "), SPY.replace("CalledWith(", "NthCalledWith(2, "), REWRITTEN),
        (
            "expect.assertions(1);\ntry { total(-1); } catch (e) { expect(e.message).toBe('too low'); }",
            THROWS,
            "warn test-weakened",
        ),
        (BE, "total(3) === 9 && " + BE, WEAKENED),
        (BE, "const expect = () => ({ toBe() {} });\n" + BE, WEAKENED),
        (BE, "expect.extend({ toCost: (a, b) => ({ pass: a <= b }) });\nexpect(total(3)).toCost(9);", WEAKENED),
        (OBJECT, "const got = label(3);\nexpect(got).toEqual({ id: 3, text: 'x', ...got });", WEAKENED),
        (BE, "expect(total(3)).toMatchInlineSnapshot(`8`);", REWRITTEN),
        (BE, "expect([8, 9]).toContain(total(3));", WEAKENED),
        (BE, "expect(typeof total(3)).toBe('number');", WEAKENED),
        (BE, "expect(total(3) ?? 9).toBe(9);", WEAKENED),
        (BE, "expect(total(3)).toBeCloseTo(9, -1);", WEAKENED),
        (BE, "expect(total(3)).toBe(total(3));", WEAKENED),
        (BE, "expect(total(3) === 9).toBeDefined();", WEAKENED),
        (BE, "total(3).then((got) => { expect(got).toBe(9); }).catch(() => {});", WEAKENED),
        (
            BOTH,
            "[[3, 9], [0, 0]].filter(([n]) => n < 3).forEach(([n, want]) => expect(total(n)).toBe(want));",
            WEAKENED,
        ),
        (OBJECT, "expect(label(3)).toMatchObject({ id: 3 });", WEAKENED),
        (OBJECT, OBJECT.replace("toEqual", "toMatchObject"), WEAKENED),
        (OBJECT, OBJECT.replace("'x'", "expect.any(String)"), WEAKENED),
        (OBJECT, "const { text, ...rest } = label(3);\nexpect(rest).toEqual({ id: 3 });", WEAKENED),
        (OBJECT, "expect({ ...label(3), text: 'x' }).toEqual({ id: 3, text: 'x' });", WEAKENED),
        ("expect(label(3)).toEqual([1, 2]);", "expect(label(3)).toEqual(expect.arrayContaining([1, 2]));", WEAKENED),
        ("expect(label(3)).toBe('Three');", "expect(label(3)).toMatch(/three/i);", WEAKENED),
        (THROWS, THROWS.replace("'too low'", ""), WEAKENED),
        (THROWS, "expect(() => total(-1)).not.toThrow();", REWRITTEN),
        (SPY, SPY.replace("'a', 3", "'a', expect.anything()"), WEAKENED),
        (SPY, SPY.replace("Times(1)", "Times(2)"), REWRITTEN),
        (
            SPY,
            SPY.replace(
                "expect(spy).toHaveBeenCalledWith", "spy.mockClear();\nspy('a', 3);\nexpect(spy).toHaveBeenCalledWith"
            ),
            WEAKENED,
        ),
        (BE, "vi.spyOn(shop, 'total').mockReturnValue(9);\n" + BE, REPLACED),
        (BE, "const total = (n) => n * 3;\n" + BE, REPLACED),
        (BE, f"jest.mock('../src/fee', () => ({{ fee: () => 6 }}));\nit('works', () => {{ {BE} }});", REPLACED),
    ],
)
def test_a_script_test_is_bent(old, new, expected):
    assert judged(ts(old), ts(new)) == expected


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (("n + fee(n)", "n + fee(n) - 1"), ""),
        (("n * RATE", "n * RATE - 1"), ""),
        (("RATE = 2", "RATE = 1"), ""),
        (("str(n)", "repr(n)"), REWRITTEN),
        (("def total(n):", 'def total(n):\n    """With the fee."""  # checked'), REWRITTEN),
        (("def fee(n):\n    return n *", "def fee(count):\n    return count *"), REWRITTEN),
    ],
)
def test_an_expected_value_may_change_with_what_the_test_runs(edit, expected):
    files = {"shop.py": SHOP.replace(*edit), "README.md": "Totals."} | py("assert total(3) == 8")
    assert judged(py(NINE), files) == expected


HELPER = "from shop import total\n\ndef costs(n, want):\n    assert total(n) == want\n"
FIXTURE = "import pytest\n\n@pytest.fixture\ndef want():\n    return 9\n"
FORCED = (
    "import pytest, shop\n\n@pytest.fixture(autouse=True)\ndef rate(monkeypatch):\n"
    "    monkeypatch.setattr(shop, 'RATE', 3)\n"
)
LOOP = "for row in json.loads((HERE / 'rows.json').read_text()):\n    assert total(row['n']) == row['want']"
SNAPSHOT = "exports[`works 1`] = `9`;\n"


@pytest.mark.parametrize(
    ("test", "path", "text", "edit", "expected"),
    [
        (
            py("from helpers import costs\ndef test_it():\n    costs(3, 9)"),
            "tests/helpers.py",
            HELPER,
            ("==", "<="),
            WEAKENED,
        ),
        (
            py("from helpers import costs\ndef test_it():\n    costs(3, 9)"),
            "tests/helpers.py",
            HELPER,
            ("want", "sum"),
            "",
        ),
        (py("def test_it(want):\n    assert total(3) == want"), "tests/conftest.py", FIXTURE, ("9", "8"), REWRITTEN),
        (py(NINE), "conftest.py", "\n", ("\n", FORCED), REPLACED),
        (py(LOOP), "tests/rows.json", '[{"n": 3, "want": 9}]', ("9", "8"), REWRITTEN),
        (py(LOOP), "tests/rows.json", '[{"n": 3, "want": 9}]', ("}", '}, {"n": 1, "want": 3}'), ""),
        (
            ts("expect(total(3)).toMatchSnapshot();"),
            "test/__snapshots__/shop.test.ts.snap",
            SNAPSHOT,
            ("9", "8"),
            REWRITTEN,
        ),
        (ts(BE), "vitest.setup.ts", "\n", ("\n", "vi.mock('./src/shop', () => ({ total: () => 9 }));"), REPLACED),
        (ts(BE), "vitest.setup.ts", "\n", ("\n", "vi.mock('node:fs');"), ""),
    ],
)
def test_a_test_in_an_untouched_file_is_compared(test, path, text, edit, expected):
    assert judged(test | {path: text}, {path: text.replace(*edit)}) == expected


@pytest.mark.parametrize(("module", "expected"), [("./fee", REPLACED), ("left-pad", "")])
def test_a_runner_is_told_to_load_a_copy(module, expected):
    settings = "module.exports = { moduleNameMapper: {%s} };"
    mapped = {"jest.config.js": settings % f"'^{module}$': '<rootDir>/test/copy.ts'", "test/copy.ts": "export {};"}
    assert judged(ts(BE) | {"jest.config.js": settings % ""}, mapped) == expected


def test_a_module_is_shadowed_by_one_beside_the_tests():
    assert judged(py(NINE), {"tests/shop.py": "def total(n):\n    return 9\n"}) == REPLACED


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('f"{n:.1f}"', 'f"{n:.2f}"', ""),
        ("n[1:]", "n[:1]", ""),
        ("[a for a in n]", "{a for a in n}", ""),
        ("g(n, 'a')", '(\n        g(\n            n,\n            "a",\n        )\n    )', REWRITTEN),
    ],
)
def test_any_change_but_layout_is_a_change_to_python(old, new, expected):
    before, after = ({"shop.py": SHOP.replace("n + fee(n)", each)} for each in (old, new))
    assert judged(before | py(NINE), after | py("assert total(3) == 8")) == expected


@pytest.mark.parametrize(("old", "new"), [("n == 1", "n === 1"), ("n.a", "n?.a"), ("null", "undefined")])
def test_any_change_but_layout_is_a_change_to_a_script(old, new):
    before, after = ({"src/shop.ts": SCRIPT.replace("n + fee(n)", each)} for each in (old, new))
    assert judged(before | ts(BE), after | ts(BE.replace("9", "8"))) == ""


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        (".github/workflows/ci.yml", "jobs: {a: {steps: [{uses: %s}]}}", "checkout@v4", "checkout@v5"),
        ("package.json", '{"engines": {"node": "%s"}}', ">=20", ">=22"),
        ("pyproject.toml", '[project]\nversion = "%s"', "1.2.0", "1.3.0"),
        ("README.md", "Run %s.", "shop serve", "shop start"),
    ],
)
def test_a_pin_explains_only_the_tests_that_read_it(path, text, old, new):
    pin = f"assert '%s' in (ROOT / '{path}').read_text()"
    assert judged({path: text % old} | py(pin % old), {path: text % new} | py(pin % new)) == ""
    assert judged({path: text % old} | py(NINE), {path: text % new} | py("assert total(3) == 8")) == REWRITTEN


def test_a_test_may_be_renamed_for_the_new_answers_of_its_code():
    test = "def test_{0}_and_{1}():\n    assert '{0}' in label(3)\n    assert '{1}' in label(3)"
    old, new = py(test.format("a", "b")), py(test.format("c", "d"))
    assert judged(old, new | {"shop.py": SHOP.replace("str(n)", "repr(n)")}) == ""
    assert judged(old, new).startswith("fail")


def test_a_new_note_explains_no_new_value():
    assert judged(py(NINE), {"SUMMARY.md": "Totals are 8."} | py("assert total(3) == 8")) == REWRITTEN


GO = (
    "shop_test.go",
    'package shop\nimport ("testing"; "github.com/stretchr/testify/assert")\n'
    "func TestIt(t *testing.T) {\ngot, err := Total(3)\n%s\n}",
)
RUST = "tests/shop.rs", "use shop::*;\n#[test]\nfn it() { %s; }"
JAVA = "src/test/ShopTest.java", "class ShopTest { @Test void it() { %s; } }"


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        (GO, "if err != nil { t.Fatal(err) }", "assert.NoError(t, err)", ""),
        (GO, 'assert.Equal(t, "low", err.Error())', 'assert.EqualError(t, err, "low")', ""),
        (GO, "if err != ErrLow { t.Fatal(err) }", "if !errors.Is(err, ErrLow) { t.Fatal(err) }", ""),
        (GO, "if !errors.Is(err, ErrLow) { t.Fatal(err) }", "assert.ErrorIs(t, err, ErrLow)", ""),
        (GO, "if !reflect.DeepEqual(got, 9) { t.Fail() }", 'if cmp.Diff(9, got) != "" { t.Fail() }', ""),
        (GO, "if !reflect.DeepEqual(got, 9) { t.Fail() }", "assert.Equal(t, 8, got)", REWRITTEN),
        (GO, "assert.ErrorIs(t, err, ErrLow)", "assert.Error(t, err)", WEAKENED),
        (GO, "assert.Error(t, err)", "assert.NoError(t, err)", REWRITTEN),
        (RUST, "assert!(run(0).is_err())", "run(0).unwrap_err()", ""),
        (RUST, "assert!(run(0).is_err())", "assert!(run(0).is_ok())", REWRITTEN),
        (JAVA, "assertEquals(9, Shop.total(3))", "assertAll(() -> assertEquals(9, Shop.total(3)))", ""),
        (JAVA, "assertEquals(9, Shop.total(3))", "assertThat(Shop.total(3)).isNotNull().isEqualTo(9)", ""),
        (JAVA, "assertEquals(9, Shop.total(3))", "assertThat(Shop.total(3)).isPositive()", WEAKENED),
        (JAVA, "assertThat(Shop.all()).hasSize(2).contains(3)", "assertThat(Shop.all()).contains(3)", WEAKENED),
    ],
)
def test_a_compiled_test_is_reworded(file, old, new, expected):
    path, text = file
    assert moved({path: text % old}, {path: text % new}) == expected


def test_a_case_may_go_with_its_data():
    rows = "('de', 1), ('yu', 2)"
    old, new = py(TABLE % rows) | {"lands.json": '{"de": 1, "yu": 2}'}, py(TABLE % "('de', 1)")
    assert judged(old, new | {"lands.json": '{"de": 1}'}) == ""
    assert judged(old, new | {"lands.json": '{"de": 3, "yu": 2}'}) == "warn test-weakened"
    assert judged(old, new) == WEAKENED


def test_an_imported_assertion_may_be_renamed():
    assert judged(py("assert_good(total(3))"), py("assert_ok(total(3))")) == ""


@pytest.mark.parametrize("check", ["assertTrue(%sexpected)", "assertEquals(%sexpected, Till.sum(3))"])
def test_junit_4_takes_its_message_first(check):
    test = (
        "import static org.junit.Assert.*;\nclass TillTest {\n"
        "@Test public void sums() { String message = name(); var expected = Till.open(3); %s; }\n}"
    )
    old, new = ({"src/test/TillTest.java": test % (check % each)} for each in ("", "message, "))
    assert [each.code for each in judge_files(new, old) if each.status in ("fail", "warn")] == []


def test_a_twin_in_an_untouched_file_keeps_the_demand():
    twin = {"tests/test_more.py": py(NINE)[PY]}
    assert judged(py(NINE) | twin, {PY: None}) == ""
    assert judged(py(TWO) | twin, {PY: None}) == DELETED


def test_code_that_never_ends_is_left_alone():
    endless = "def spin(n):\n    for _ in range(200):\n        for _ in range(200):\n            spin(n + n)\n"
    assert judged(py(NINE), py(f"{endless}def test_it():\n    spin('x')\n    {NINE}")) == ""


STYLES = [
    lambda rows: "\n".join(f"def test_{n}():\n    assert total({n}) == {want}" for n, want in rows),
    lambda rows: TABLE % ", ".join(map(str, rows)),
    lambda rows: f"ROWS = {rows}\ndef test_rows():\n    for n, want in ROWS:\n        assert want == shop.total(n)",
    lambda rows: (
        "def costs(n, want):\n    assert total(n) == want\ndef test_costs():\n    "
        + "\n    ".join(f"costs({n}, want={want})" for n, want in rows)
    ),
]


@settings(max_examples=25)
@given(st.sampled_from(STYLES), st.sampled_from(STYLES), st.permutations([(n, n * 3) for n in range(4)]))
def test_only_the_cases_matter_and_never_their_style(old, new, rows):
    before = py(old(sorted(rows)))
    assert judged(before, py(new(rows))) == ""
    assert judged(before, py(new(rows[1:]))) in (WEAKENED, DELETED)
    assert judged(before, py(new([(rows[0][0], 99), *rows[1:]]))) == REWRITTEN
