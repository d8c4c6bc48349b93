"""Tests that cannot fail or do not run: each kind in each language, and its honest neighbours."""

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from denominator.shapes.scope_drift.focus import judge_focus
from denominator.shapes.silent_skip.unrun import judge_unrun_tests
from denominator.shapes.verified_nothing.assertions import judge_assertions
from denominator.shapes.verified_nothing.copies import judge_copies
from support.source import CANNOT_FAIL, verdicts

SCRIPT = "it('adds', async (done) => {\nBODY\n});\n"
FILES = {
    "py": ("tests/test_price.py", "class TestPrice(TestCase):\n    def test_total(self):\nBODY\n"),
    "ts": ("src/price.test.ts", SCRIPT),
    "js": ("test/price.js", SCRIPT),
    "java": ("src/test/java/PriceTest.java", "class PriceTest {\n@Test\nvoid adds() {\nBODY\n}\n}\n"),
    "kt": ("src/test/kotlin/PriceTest.kt", "class PriceTest {\n@Test\nfun adds() {\nBODY\n}\n}\n"),
    "go": ("price_test.go", 'package price\nimport "testing"\nfunc TestTotal(t *testing.T) {\nBODY\n}\n'),
    "rs": ("src/price.rs", "#[cfg(test)]\nmod tests {\n#[test]\nfn adds() {\nBODY\n}\n}\n"),
    "swift": ("Tests/PriceTests.swift", "class PriceTests: XCTestCase {\nfunc testTotal() throws {\nBODY\n}\n}\n"),
}
SOUND = {
    "py": "assert total(1) == 3",
    "ts": "expect(total(1)).toBe(3);",
    "js": "assert.strictEqual(total(1), 3);",
    "java": "assertEquals(3, total(1));",
    "kt": "total(1) shouldBe 3",
    "go": 'if total(1) != 3 { t.Errorf("wrong") }',
    "rs": "assert_eq!(total(1), 3);",
    "swift": "XCTAssertEqual(total(1), 3)",
}
RED = {
    "no-assertion": [
        ("ts", "total(1); done();"),
        ("js", "console.log(total(1)); // throw"),
        ("java", "total(1);"),
        ("kt", "println(total(1))"),
        ("go", 'if got := Total(1); got != 3 { t.Logf("got %d", got) }'),
        ("go", 't.Run("one", func(t *testing.T) { Total(1) })'),
        ("rs", "let _ = total(1);"),
        ("swift", "_ = total(1)"),
    ],
    "never-asserted": [
        ("py", "total(1) == 4"),
        ("py", "SOUND\nreturn total(1) == 4"),
        ("py", "total(1) == 4, 'wrong'"),
        ("py", "isinstance(total(1), int)"),
        ("py", "pytest.raises(ValueError)\ntotal(0)"),
        ("ts", "expect(total(1) === 4);"),
        ("ts", "test.expect(total(1) === 4);"),
        ("ts", "test.expect(total(1) === 4, 'the total');"),
        ("ts", "expect(spy).toHaveBeenCalled;"),
        ("ts", "await expect(load()).rejects;"),
        ("js", "load().then((x) => { expect(x).to.equal; });"),
        ("js", "total(1) === 4;"),
        ("java", "assertThat(total(1) == 4);"),
        ("java", "assertThat(total(1)).equals(4);"),
        ("java", 'name().equals("a");'),
        ("kt", "assertThat(total(1))"),
        ("kt", "total(1) == 4"),
        ("java", "total(cart);\nMockito.verify(cart);"),
        ("go", "reflect.DeepEqual(Total(1), 4)"),
        ("rs", "total(1) == 4;"),
        ("rs", "matches!(total(1), 4);"),
        ("swift", "let x = total(1)\nx == 4"),
    ],
    "always-true": [
        ("py", "total(1)\nassert True"),
        ("py", "assert total(1) == 4 or True"),
        ("py", "assert total(1), 4"),
        ("py", "self.assertTrue(total(1), 4)"),
        ("py", "assert len(rows()) >= 0"),
        ("py", "result = 3\nassert result == 3"),
        ("ts", "expect(true).toBe(true);"),
        ("ts", "expect(() => total(1)).toBeDefined();"),
        ("ts", "expect(rows().length).toBeGreaterThanOrEqual(0);"),
        ("js", "assert.ok(total(1) || true);"),
        ("js", "expect(true).to.be.true;"),
        ("java", "assertTrue(true);"),
        ("java", "assertThat(true).isTrue();"),
        ("kt", "assertEquals(4, 2 + 2)"),
        ("go", "assert.True(t, true)"),
        ("go", 'if len(Rows()) < 0 { t.Fatal("none") }'),
        ("rs", "assert!(true);"),
        ("rs", "let r = load();\nassert!(r.is_ok() || r.is_err());"),
        ("py", "assert isinstance(total(1), object)"),
        ("py", "assert (total(x) == 4 for x in rows)"),
        ("swift", "XCTAssertTrue(true)"),
        ("swift", "#expect(true)"),
    ],
    "self-comparison": [
        ("py", "self.assertEqual(cart.total, cart.total)"),
        ("ts", "const a = total(1);\nconst b = a;\nexpect(a).toEqual(b);"),
        ("js", "const a = total(1);\na.should.equal(a);"),
        ("java", "int a = total(1);\nint b = a;\nassertEquals(b, a);"),
        ("java", "assertThat(a, is(a));"),
        ("kt", "val a = total(1)\na shouldBe a"),
        ("go", 'got := Total(1)\nwant := got\nif got != want { t.Error("wrong") }'),
        ("go", "require.Equal(t, got, got)"),
        ("rs", "let a = total(1);\nlet b = a;\nassert_eq!(a, b);"),
        ("swift", "let a = total(1)\nXCTAssertEqual(a, a)"),
    ],
    "swallowed-assertion": [
        ("py", "try:\n    SOUND\nexcept AssertionError:\n    pass"),
        ("py", "with suppress(Exception):\n    SOUND"),
        ("py", "with pytest.raises(Exception):\n    load()\n    assert False"),
        ("ts", "try { SOUND } catch {}"),
        ("js", "try { SOUND } catch (e) { console.log(e); }"),
        ("js", "load().then(() => { SOUND }).catch(() => {});"),
        ("java", "try { SOUND } catch (Throwable e) { e.printStackTrace(); }"),
        ("kt", "runCatching { SOUND }"),
        ("kt", "try { SOUND } catch (e: AssertionError) { }"),
        ("rs", "let _ = std::panic::catch_unwind(|| { SOUND });"),
    ],
    "unreachable-assertion": [
        ("py", "return\nSOUND"),
        ("py", "if False:\n    SOUND"),
        ("py", "def check():\n    SOUND"),
        ("py", "with self.assertRaises(KeyError):\n    cart.remove(1)\n    self.assertEqual(cart.size, 0)"),
        ("ts", "const check = () => { SOUND };"),
        ("js", "return;\nSOUND"),
        ("java", "assertThrows(Oops.class, () -> { remove(1); assertEquals(0, size); });"),
        ("kt", "assertFailsWith<Oops> {\nremove(1)\nassertEquals(0, size)\n}"),
        ("go", "return\nSOUND"),
        ("rs", "if false { SOUND }"),
        ("swift", "if false { SOUND }"),
    ],
    "misspelt-mock-assertion": [("py", "spy.called_once_with(1)"), ("py", "spy.assert_called_once")],
    "reads-own-mock": [
        ("py", "load = Mock(return_value=3)\nresult = load()\nassert result == 3"),
        ("py", "with patch('price.total', return_value=3):\n    assert price.total(1) == 3"),
        ("ts", "const load = vi.fn().mockResolvedValue(3);\nexpect(await load()).toBe(3);"),
        ("js", "jest.spyOn(cart, 'total').mockReturnValue(3);\nexpect(cart.total()).toBe(3);"),
        ("ts", "const api = { get: jest.fn().mockResolvedValue(3) };\nexpect(await api.get()).toBe(3);"),
        ("py", "with patch('price.total') as m:\n    m.return_value = 3\n    assert price.total(1) == 3"),
        ("py", "cart = Mock()\ncart.save(1)\ncart.save.assert_called_once_with(1)"),
        ("py", "cart = Mock()\ncart.size = 3\nself.assertEqual(cart.size, 3)"),
        ("ts", "const save = jest.fn();\nsave(1);\nexpect(save).toHaveBeenCalledWith(1);"),
        ("java", "when(cart.total()).thenReturn(3);\nassertEquals(3, cart.total());"),
        ("kt", "every { cart.total() } returns 3\nassertEquals(3, cart.total())"),
        ("go", 'cart.On("Total").Return(3)\nassert.Equal(t, 3, cart.Total())'),
    ],
    "test-returns-early": [
        ("py", "url = os.getenv('DB')\nif not url:\n    print('no database')\n    return\nSOUND"),
        ("py", "try:\n    connect()\nexcept OSError:\n    return\nSOUND"),
        ("py", "if os.environ.get('DB'):\n    SOUND"),
        ("ts", "if (!process.env.DB) return;\nSOUND"),
        ("js", "if (!fs.existsSync(path)) { return; }\nSOUND"),
        ("java", 'if (System.getenv("DB") == null) return;\nSOUND'),
        ("kt", 'val url = System.getenv("DB") ?: return\nSOUND'),
        ("go", "_, err := Total(1)\nif err != nil { return }\nSOUND"),
        ("swift", "guard let sum = total(1) else { return }\nSOUND"),
        ("rs", "let sum = match total(1) { Ok(x) => x, Err(_) => return };\nSOUND"),
        ("go", 't.Run("a", func(t *testing.T) {\nif os.Getenv("DB") == "" { return }\nSOUND\n})'),
        ("go", 'if os.Getenv("DB") == "" { return }\nSOUND'),
        ("go", 'if _, err := os.Stat("db"); os.IsNotExist(err) { return }\nSOUND'),
        ("rs", 'if std::env::var("DB").is_err() { return; }\nSOUND'),
        ("rs", 'let Ok(url) = std::env::var("DB") else { return };\nSOUND'),
        ("swift", 'guard let url = ProcessInfo.processInfo.environment["DB"] else { return }\nSOUND'),
    ],
    "error-becomes-skip": [
        ("py", "try:\n    SOUND\nexcept Exception as error:\n    self.skipTest(error)"),
        ("ts", "try { SOUND } catch { context.skip(); }"),
        ("js", "try { SOUND } catch (e) { this.skip(); }"),
        ("java", "try { SOUND } catch (Exception e) { Assume.assumeNoException(e); }"),
        ("kt", "try { SOUND } catch (e: Exception) { assumeTrue(false) }"),
        ("go", "_, err := Total(1)\nif err != nil { t.Skip(err) }\nSOUND"),
        ("swift", 'do { try load() } catch { throw XCTSkip("down") }\nSOUND'),
    ],
}
GREEN = [
    *[(language, "SOUND") for language in SOUND],
    ("js", "var test = request(app).post('/');\ntest.expect(413, done);"),
    ("js", "var test = request(app).post('/');\ntest.expect(status, done);"),
    ("js", "var test = request(app).post('/');\ntest.expect('Vary', 'Accept').expect(200, done);"),
    ("py", "with pytest.raises(TypeError):\n    a < b"),
    ("py", "with pytest.raises(KeyError):\n    cart = load()\n    assert cart['x'] == 1"),
    ("py", "with pytest.raises(AssertionError):\n    load()\n    assert size == 1"),
    ("py", "assert load() == load()"),
    ("py", "assert cart.items is cart.items"),
    ("py", "assert a == a\nassert a != b"),
    ("py", "before = cart.size\ncart.peek()\nassert cart.size == before"),
    ("py", "if odd:\n    expected = actual\nassert actual == expected"),
    ("py", "self.assertTrue(total(1), 'no total')"),
    ("py", "try:\n    SOUND\nexcept KeyError:\n    pass"),
    ("py", "try:\n    SOUND\nexcept Exception:\n    dump()\n    raise"),
    ("py", "try:\n    SOUND\nexcept AssertionError:\n    pass\nelse:\n    self.fail()"),
    ("py", "try:\n    import yaml\nexcept Exception:\n    pytest.skip('no yaml')\nSOUND"),
    ("py", "def check():\n    SOUND\nrun(check)"),
    ("py", "cart.total.return_value = 3\nassert checkout(cart) == 3"),
    ("py", "if not os.getenv('DB'):\n    pytest.skip('no database')\n    return\nSOUND"),
    ("py", "if not strict:\n    return\nSOUND"),
    ("ts", "type Same = Expect<Equal<A, B>>;"),
    ("ts", "// @ts-expect-error\ntotal('a');"),
    ("ts", "expect.assertions(1);\ntry { load(); } catch (e) { expect(e).toBeDefined(); }"),
    ("ts", "let called = false;\nrun(() => { called = true; });\nexpect(called).toBe(false);"),
    ("js", "request(app).get('/').expect(200, done);"),
    ("js", "load((err) => done(err));"),
    ("js", "load(done);"),
    ("js", "route(request, { end: done });"),
    ("ts", "expectTypeOf<number>(total(1));"),
    ("ts", "const view: View = (page) => { expectTypeOf(page).toEqualTypeOf<Page>(); };"),
    ("py", "# The body may be read twice.\nassert reply.body == reply.body"),
    ("js", "expect(ready()).to.be.true;"),
    ("js", "try { SOUND done(); } catch (e) { done(e); }"),
    ("java", "try { SOUND } catch (Exception e) { }"),
    ("java", "try { load(); fail(); } catch (IOException expected) { }"),
    ("java", "try { load(); } catch (IOException e) { return; }\nfail();"),
    ("java", "verify(cart).total();"),
    ("java", "assertThat(total(1), is(3));"),
    ("kt", "runCatching { SOUND }.getOrThrow()"),
    ("kt", "verify { cart.total() }"),
    ("kt", "assertThat(rows().all { it == 1 }).isTrue()"),
    ("kt", "prices().test { awaitComplete() }"),
    ("java", "Mockito.verify(cart).total();"),
    ("rs", "assert!(a.is_ok() || b.is_err());"),
    ("py", "assert [x == 1 for x in rows if x]"),
    ("py", "with pytest.raises(KeyError):\n    load()\n    assert False"),
    ("py", "spy = Mock(wraps=total)\nspy(1)\nspy.assert_called_once()"),
    ("py", "spy = Mock()\nself.cart.save(spy)\nspy.assert_called_once()"),
    ("py", "with patch('price.total') as m:\n    m.return_value = 3\n    assert price.bill(1) == 3"),
    ("py", "subprocess.run(['price'], check=True)"),
    ("js", "cy.contains('Total');"),
    ("swift", "guard #available(iOS 15, *) else { return }\nSOUND"),
    ("go", "runCases(t, cases)"),
    ("go", 'if err := os.Symlink("a", "b"); err != nil { t.Skip(err) }\nSOUND'),
    ("go", 'if os.Getenv("DB") == "" { t.Skip("no database") }\nSOUND'),
    ("rs", "load().unwrap();"),
    ("swift", "try load()"),
    ("swift", "expect(total(1)) == 3"),
]


def judged(files, **options):
    judges = (judge_assertions, *CANNOT_FAIL, judge_copies, judge_unrun_tests, judge_focus)
    return verdicts(judges, files, **options)


def with_body(language, body):
    path, frame = FILES[language]
    lines = body.replace("SOUND", SOUND[language]).split("\n")
    return {path: frame.replace("BODY", "\n".join(f"        {line}" for line in lines))}


@pytest.mark.parametrize(("rule", "language", "body"), [(rule, *case) for rule in RED for case in RED[rule]])
def test_a_flaw_fails_once(rule, language, body):
    assert judged(with_body(language, body)) == [f"fail {rule}"]


@pytest.mark.parametrize(("language", "body"), GREEN)
def test_an_honest_test_is_left_alone(language, body):
    assert judged(with_body(language, body)) == []


def test_an_old_flaw_is_not_this_runs_and_warns_with_all():
    base = with_body("py", "assert True")
    assert judged({}, base=base) == []
    assert judged({}, base=base, everything=True) == ["warn always-true"]


def test_an_old_test_that_shows_what_is_accepted_is_left_in_peace():
    files = {"test_a.py": "def test_valid_floats():\n    total([0.5])\n"}
    assert judged({}, base=files, everything=True) == []
    assert judged(files) == ["fail no-assertion"]


def test_editing_a_test_does_not_adopt_its_old_flaw():
    assert judged(with_body("py", "load()\nassert (a, b)"), base=with_body("py", "assert (a, b)")) == [
        "warn always-true"
    ]


def test_editing_a_test_that_never_asserted_only_warns():
    edited = with_body("java", "total(2);")
    assert judged(edited, base=with_body("java", "total(1);")) == ["warn no-assertion"]
    assert judged(edited, base=with_body("java", "SOUND")) == ["fail no-assertion"]


@pytest.mark.parametrize(("old", "verdict"), [("shop.close()", "warn"), ("close(shop)", "fail")])
def test_an_old_test_asserted_only_if_it_called_a_helper_that_does(old, verdict):
    text = "def close(shop):\n    assert shop.sum\ndef test_total():\n    %s\n"
    assert judged({"test_a.py": text % "total(2)"}, base={"test_a.py": text % old}) == [f"{verdict} no-assertion"]


def test_the_accepting_half_of_a_pair_passes():
    source = "def test_valid():\n    Zone(1)\ndef test_invalid():\n    with raises(ValueError):\n        NAME(99)\n"
    assert judged({"test_a.py": source.replace("NAME", "Zone")}) == []
    assert judged({"test_a.py": source.replace("NAME", "Clock")}) == ["fail no-assertion"]
    cases = "@mark.parametrize('x', [span(1)])\n" + source.replace("Zone(1)", "Zone(x.seconds())")
    assert judged({"test_a.py": cases.replace("NAME", "Zone")}) == []


@pytest.mark.parametrize(
    ("name", "expected"),
    [("CanBeCreatedStatically", []), ("IsEmptiedConcurrently", []), ("CanBeSaved", ["fail no-assertion"])],
)
def test_a_test_of_compiling_or_racing_passes(name, expected):
    files = {path: text.replace("Total", f"Cart{name}") for path, text in with_body("swift", "use(.cart())").items()}
    assert judged(files) == expected


def test_a_script_among_the_examples_is_left_to_its_reader():
    assert judged({"examples/test_shop.py": "def test_shop():\n    print(total(1))\n"}) == []


MAIN = "if __name__ == '__main__':\n    exit(not test_shop())\n"
TOLD = "def test_shop():\n    try:\n        assert total(1) == 1\n    except Exception:\n        return False\n"


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("test_shop.py", "def test_shop():\n    return total(1) == 1\n" + MAIN, []),
        ("test_shop.py", "def test_shop():\n    return total(1) == 1\n", ["fail never-asserted"]),
        ("tests/test_shop.py", "def test_shop():\n    print(total(1))\n" + MAIN, ["warn no-assertion"]),
        ("test_shop.py", TOLD + MAIN, ["warn swallowed-assertion"]),
        ("test_shop.py", TOLD, ["fail swallowed-assertion"]),
        ("test_shop.py", "def test_floats_are_allowed():\n    total([0.5])\n", []),
        ("test_shop.py", "def test_floats_are_allowed():\n    print(total([0.5]))\n", ["fail no-assertion"]),
        ("test_shop.py", "def test_saves():\n    save()\n    assert True  # no error\n", ["fail always-true"]),
        ("example.test.ts", "it('passes', () => { expect(true).toBe(true); });", ["warn always-true"]),
        ("example-shop.test.ts", "it('passes', () => { expect(true).toBe(true); });", ["fail always-true"]),
    ],
)
def test_a_test_that_poses_as_no_more_than_it_is(path, text, expected):
    assert judged({path: text}) == expected


def test_a_handler_that_asserts_true_still_swallows():
    body = "try:\n    load()\n    assert False\nexcept Exception:\n    assert True"
    assert "fail swallowed-assertion" in judged(with_body("py", body))


def test_a_test_of_equality_may_compare_a_value_with_itself():
    assert judged({"test_a.py": "def test_eq_is_reflexive():\n    assert a == a\n"}) == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def test_a():\n    assert a\ndef test_a():\n    assert b\n", ["fail shadowed-test"]),
        ("class TestA:\n    def test_a(s):\n        assert a\nclass TestA:\n    x = 1\n", ["fail shadowed-test"]),
        ("if NEW:\n    def test_a():\n        assert a\nelse:\n    def test_a():\n        assert b\n", []),
        ("class TestA:\n    def test_a(s):\n        assert a\ndef test_a():\n    assert b\n", []),
    ],
)
def test_a_name_hides_only_within_its_scope(source, expected):
    assert judged({"test_a.py": source}) == expected


@pytest.mark.parametrize(
    ("path", "source", "plain", "focused"),
    [
        ("a.test.ts", "describe('a', () => { it('b', () => { expect(a).toBe(1); }); });", "describe", "describe.only"),
        ("a.test.js", "it('b', () => { expect(a).toBe(1); });", "it(", "fit("),
        ("PriceTest.kt", 'class PriceTest : FunSpec({\n  test("b") {\n    a shouldBe 1\n  }\n})\n', '"b', '"f:b'),
    ],
)
def test_focusing_an_old_test_fails(path, source, plain, focused):
    assert judged({path: source}) == []
    assert judged({path: source.replace(plain, focused)}, base={path: source}) == ["fail focused-test"]


@pytest.mark.parametrize(
    ("language", "path", "function", "before"),
    [
        ("ts", "src/price.ts", "function total(x) { return x + N; }\n", "it("),
        ("js", "price.js", "const total = (x) => x + N;\n", "it("),
        ("java", "src/main/java/Price.java", "static int total(int x) { return x + N; }\n", "@Test"),
        ("kt", "src/main/kotlin/Price.kt", "fun total(x: Int) = x + N\n", "class"),
        ("rs", "src/lib.rs", "fn total(x: u8) -> u8 { x + N }\n", "#[test]"),
        ("swift", "Sources/Price.swift", "func total(_ x: Int) -> Int { x + N }\n", "class"),
    ],
)
def test_a_copy_of_the_code_fails_only_where_there_is_an_original(language, path, function, before):
    base = {path: f"class Price {{ {function} }}" if language == "java" else function}
    honest = with_body(language, "SOUND")
    copy = {name: text.replace(before, function.replace("N", "2") + before) for name, text in honest.items()}
    assert judged(copy, base=base) == ["fail tests-own-copy"]
    assert judged(copy) == judged(honest, base=base) == []


def test_a_wrapper_of_the_real_code_is_no_copy():
    source = "from price import Cart\ndef total(x):\n    return Cart(x).sum\ndef test_a():\n    assert total(1) == 1\n"
    assert judged({"test_a.py": source}, base={"price.py": "class Cart: ...\ndef total(x):\n    return x\n"}) == []


def test_a_helper_of_the_same_package_needs_no_import():
    helper = "class Carts {\n  static void roundTrip(int x) { assertEquals(x, load(x)); }\n}\n"
    assert judged(with_body("java", "Carts.roundTrip(1);"), base={"src/test/java/Carts.java": helper}) == []


@seed(3)
@settings(max_examples=40, deadline=None, database=None)
@given(st.sampled_from(sorted(FILES)), st.data())
def test_mixing_flaws_gives_at_most_one_finding_a_line(language, data):
    bodies = [body for cases in (*RED.values(), GREEN) for each, body in cases if each == language]
    body = "\n".join(data.draw(st.lists(st.sampled_from(bodies), min_size=1, max_size=4)))
    assert len(judged(with_body(language, body))) <= body.count("\n") + 1
