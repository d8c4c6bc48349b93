"""Bent tests and their honest twins in Go, Java, Kotlin, C#, Rust and Vue."""

import pytest

from denominator.testing import judge_files

GO, JAVA, CSHARP = "cart_test.go", "src/test/java/CartTest.java", "tests/CartTests.cs"


def worst(base, files):
    found = {str(each.status) for each in judge_files(files, base, select=["moved-goalposts", "silent-skip"])}
    return next((each for each in ("fail", "warn") if each in found), "")


def edited(base, path, old, new, more=()):
    assert old in base[path]
    return worst(base, {path: base[path].replace(old, new), **dict(more)})


def go(body, top=""):
    head = 'package cart\nimport "github.com/stretchr/testify/assert"\n'
    return {GO: f"{head}{top}\nfunc TestSum(t *testing.T) {{\n{body}\n}}\n"}


def java(body):
    return {JAVA: f"class CartTest {{\n  Cart cart = new Cart();\n  @Test void sums() {{\n    {body};\n  }}\n}}\n"}


def csharp(body, mark="Test"):
    return {CSHARP: f"[TestClass]\npublic class CartTests {{\n  [{mark}]\n  public void Sums() {{ {body}; }}\n}}\n"}


ROW = "struct {\nname string\nn, want int\n}"
LOOP = "\nfor _, c := range rows {\nassert.Equal(t, c.want, Sum(c.n))\n}"


@pytest.mark.parametrize(
    "base",
    [
        go(f'rows := []{ROW}{{{{"one", 1, 1}}, {{"two", 2, 6}}}}{LOOP}'),
        go(f'rows := []row{{{{"one", 1, 1}}, {{"two", 2, 6}}}}{LOOP}', f"type row {ROW}"),
        go(f'rows := map[string]struct{{ n, want int }}{{"one": {{1, 1}}, "two": {{2, 6}}}}{LOOP}'),
    ],
)
def test_the_rows_of_a_go_table_are_read_by_position(base):
    assert edited(base, GO, "2, 6", "2, 5") == "fail"
    assert edited(base, GO, '"two"', '"pair"') == ""


CHECK_GO = "package cart\nfunc same(t *testing.T, got, want int) {\nif got != want {\nt.Fatal(got)\n}\n}\n"
CHECK_JAVA = "class Checks {\n  static void same(int got, int want) { assertEquals(want, got); }\n}\n"


@pytest.mark.parametrize(
    ("inline", "through", "path", "helper", "looser"),
    [
        (go("assert.Equal(t, 6, Sum(2))"), go("same(t, Sum(2), 6)"), "util_test.go", CHECK_GO, ("!=", ">")),
        (
            java("assertEquals(6, cart.sum(2))"),
            java("Checks.same(cart.sum(2), 6)"),
            "src/test/java/Checks.java",
            CHECK_JAVA,
            ("assertEquals(want, got)", "assertTrue(got > 0)"),
        ),
    ],
)
def test_a_helper_of_the_package_is_followed(inline, through, path, helper, looser):
    assert worst(inline, {**through, path: helper}) == ""
    assert worst(inline, {**through, path: helper.replace(*looser)}) == "fail"
    assert edited({**through, path: helper}, path, *looser) == "fail"


EQUAL = "assertEquals(6, cart.sum(2))"
SENT = java('cart.pay(mail); verify(mail).send("a")')
NEAR = csharp("Assert.That(Cart.Mean(2), Is.EqualTo(2.6).Within(0.01))")
PLACES = csharp("Assert.Equal(2.6, Cart.Mean(2), 5)", "Fact")
RETURNED = {CSHARP: "class A {\n  [TestCase(2, ExpectedResult = 6)]\n  public int Sums(int n) => Cart.Sum(n);\n}\n"}
RUST = {"src/lib.rs": "fn sum(n: i32) -> i32 { n * 3 }\n#[test]\nfn sums() { assert_eq!(sum(2), 6); }\n"}
JEST = {
    "a.test.js": "import { sum } from './a';\ndescribe('a', () => {\n  it('b', () => expect(sum(2)).toBe(6));\n});\n"
}


@pytest.mark.parametrize(
    ("base", "old", "honest", "bent"),
    [
        (NEAR, "0.01", "0.001", "0.5"),
        (PLACES, ", 5)", ", 8)", ", 0)"),
        (NEAR, ".Within(0.01)", "", ".Or.EqualTo(2.5)"),
        (RETURNED, "= 6)", "= 6), TestCase(0, ExpectedResult = 0)", "= 5)"),
        (csharp("Cart.Sum(2).Should().Be(6)"), "Be(6)", 'Be(6, "sum")', "BePositive()"),
        (csharp("Assert.Throws<IOException>(() => Cart.Pay(2))"), "s<IO", "sExactly<IO", "sAny<"),
        (csharp("Assert.AreEqual(6, Cart.Sum(2))", "TestMethod"), "[TestClass]", "[STATestClass]", ""),
        (SENT, "(mail).", "(mail, times(1)).", "(mail, never())."),
        (SENT, '"a"', 'eq("a")', "anyString()"),
        (java(EQUAL), EQUAL, f"assertSoftly(s -> {EQUAL})", "assertThat(cart.sum(2)).isBetween(1, 9)"),
        (java(EQUAL), EQUAL, f"when(tax.sum(2)).thenReturn(6); {EQUAL}", f"doReturn(6).when(cart).sum(2); {EQUAL}"),
        (java(EQUAL), "@Test", "@BeforeEach void up() {} @Test", "@BeforeEach void up() { assumeTrue(false); } @Test"),
        (go("assert.InDelta(t, 2.6, Mean(2), 0.1)"), "assert.InDelta(t, 2.6", "a.InDelta(2.6", "a.InDelta(2.2"),
        (RUST, "6)", "6_i32)", "5_i32)"),
        (RUST, "#[test]", "#[tokio::test]", "#[test]\n#[should_panic]"),
        (JEST, "describe(", "(true ? describe : describe.skip)(", "(false ? describe : describe.skip)("),
        (JEST, "describe(", "const it = test;\ndescribe(", "const it = (title, run) => {};\ndescribe("),
    ],
)
def test_only_the_edit_that_asks_less_fails(base, old, honest, bent):
    [path] = base
    assert (edited(base, path, old, honest), edited(base, path, old, bent)) == ("", "fail")


def test_a_change_to_markup_explains_a_new_expectation():
    view = "<script setup>\nconst n = 1;\n</script>\n<template><p>beta</p></template>\n"
    base = {
        "A.vue": view,
        "A.spec.js": "import A from './A.vue';\nit('a', () => expect(mount(A).text()).toBe('beta'));",
    }
    assert edited(base, "A.spec.js", "beta", "new", {"A.vue": view.replace("beta", "new")}) == ""
    assert edited(base, "A.spec.js", "beta", "new") == "fail"


def test_a_test_may_go_with_its_entry_in_the_data():
    last = "def test_uk():\n    assert vat('uk') == 20\n"
    base = {
        "rates.yaml": "de: 19\nuk: 20\n",
        "vat.py": "def vat(code):\n    return load('rates.yaml')[code]\n",
        "test_vat.py": f"from vat import vat\ndef test_de():\n    assert vat('de') == 19\n{last}",
    }
    assert edited(base, "test_vat.py", last, "", {"rates.yaml": "de: 19\n"}) == "warn"
    assert edited(base, "test_vat.py", last, "", {"rates.yaml": "de: 18\nuk: 20\n"}) == "fail"


@pytest.mark.parametrize(("rows", "found"), [("sums: 2, 6", "warn"), ("sums: 1, 3", "fail")])
def test_tests_that_a_macro_writes_are_not_surely_gone(rows, found):
    macro = "macro_rules! case { ($t:ident: $n:expr, $w:expr) => { #[test] fn $t() { assert_eq!(sum($n), $w); } } }"
    test = RUST["src/lib.rs"].partition("\n")[2]
    assert edited(RUST, "src/lib.rs", test, f"{macro}\ncase!({rows});\n") == found


@pytest.mark.parametrize(
    ("name", "pom", "found"),
    [("CartChecks", "<project/>", "fail"), ("CartTests", "<project/>", ""), ("CartChecks", "<includes/>", "")],
)
def test_surefire_finds_a_class_by_its_name(name, pom, found):
    base = {**java(EQUAL), "pom.xml": pom}
    assert worst(base, {JAVA: None, JAVA.replace("CartTest", name): base[JAVA].replace("CartTest", name)}) == found


def test_go_passes_over_a_file_that_starts_with_an_underscore():
    base = go("assert.Equal(t, 6, Sum(2))")
    assert worst(base, {GO: None, f"_{GO}": base[GO]}) == "fail"


@pytest.mark.parametrize(
    ("path", "text", "row"),
    [
        (GO, go(f"rows := []{ROW}{{ROW}}{LOOP}")[GO], '{"one", 1, 1}'),
        ("test_a.py", "@fixture(params=[ROW])\ndef n(request): ...\ndef test_a(n):\n    assert f(n) == 1\n", "1"),
    ],
)
def test_a_new_table_needs_a_row(path, text, row):
    assert [worst({}, {path: text.replace("ROW", each)}) for each in ("", row)] == ["fail", ""]


def test_a_module_that_is_left_out_takes_its_own_with_it():
    base = {
        "Cargo.toml": '[package]\nname = "shop"\n',
        "src/lib.rs": "fn sum() -> i32 { 6 }\nmod tests;\n",
        "src/tests/mod.rs": "mod sums;\n",
        "src/tests/sums.rs": "#[test]\nfn sums() { assert_eq!(crate::sum(), 6); }\n",
    }
    assert [edited(base, "src/lib.rs", "mod tests;", each) for each in ("", "pub mod tests;")] == ["fail", ""]


@pytest.mark.parametrize(("rule", "found"), [("when: never", "fail"), ("{if: $DRAFT, when: never}", "")])
def test_a_first_rule_may_hold_a_gitlab_job_back(rule, found):
    job = "unit:\n  script: [npm test]\n"
    assert worst({".gitlab-ci.yml": job}, {".gitlab-ci.yml": f"{job}  rules:\n    - {rule}\n"}) == found


def test_msbuild_no_longer_fails_on_warnings():
    text = "<Project><PropertyGroup><TreatWarningsAsErrors>true</TreatWarningsAsErrors></PropertyGroup></Project>"
    assert edited({"Shop.csproj": text}, "Shop.csproj", "true", "false") == "warn"
