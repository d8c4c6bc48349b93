"""Tests that pass whatever comes of the call, each beside an honest twin."""

import pytest

from denominator.testing import judge_files

FILES = {
    "py": ("tests/test_price.py", "def test_NAME(till):\n BODY\n"),
    "ts": ("price.test.ts", "it('NAME', async () => {\nBODY\n});\n"),
    "java": ("src/test/java/PriceTest.java", "class PriceTest {\n@Test\nvoid NAME() {\nBODY\n}\n}\n"),
    "kt": ("src/test/kotlin/PriceTest.kt", "class PriceTest {\n@Test\nfun NAME() {\nBODY\n}\n}\n"),
    "go": ("price_test.go", 'package price\nimport "testing"\nfunc Test_NAME(t *testing.T) {\nBODY\n}\n'),
    "cs": ("Tests/PriceTests.cs", "class PriceTests {\n[Fact]\npublic void NAME() {\nBODY\n}\n}\n"),
}
CASES = "for _, c := range cases { t.Run(c.name, func(t *testing.T) {\na, err := Total(c.n)\n%s\n"
CASES += 'if err != nil { return }\nif a != c.sum { t.Fatal("wrong") }\n}) }'
# The rule, the language, a body with a gap, and the flawed and the honest way to fill that.
PAIRS = [
    ("fail always-true", "py", "try:\n  total(-1)\n  assert %s\nexcept KeyError: assert True", "True", "False"),
    ("fail always-true", "py", "try: assert total(1).ok %s\nexcept ImportError: pytest.skip('no')", "or True", ""),
    (
        "fail always-true",
        "java",
        "try { total(-1); %s; } catch (IOException e) { assertTrue(true); }",
        "assertTrue(true)",
        "fail()",
    ),
    ("fail always-true", "py", "assert total(1) == 1\n%s\nprint('done')\nassert True", "paid = pay(1)", ""),
    ("fail always-true", "py", "assert total(1)['%s'] >= 0", "count", "index"),
    ("fail always-true", "ts", "expect(total(1).%s).toBeGreaterThanOrEqual(0);", "count ?? 0", "index ?? -1"),
    ("fail always-true", "cs", "Assert.True(Total(1).Ok);\nAssert.True(Total(1).Lines.Length %s 0);", ">=", ">"),
    ("warn always-true", "py", "a = total(1)\nassert a.ok\nassert a.%s >= 0", "line_count", "duration"),
    ("warn always-true", "py", "a = total(1)\nassert 'fee' in a.text or len(a.%s) > 0", "text", "fees"),
    ("warn always-true", "py", "a = total(1)\nassert a.sum == 2 or a%s is not None", "", ".fee"),
    ("warn always-true", "py", "a = total(1)\nassert 'fee' in a.text or a.exit_code == %s", "0", "2"),
    ("warn always-true", "py", "a = total(1)\nassert a.ok\n%s = total(2)\nassert till.sum == 1 or a.ok", "b", "a"),
    ("fail swallowed-assertion", "py", "try: assert total(1)\nexcept Exception as e: assert %s", "str(e)", "e.code"),
    ("warn conditional-assertion", "py", "try: assert total(1) == 1\nexcept KeyError: %s", "pass", "raise"),
    ("warn conditional-assertion", "py", "try:\n  a = total(1)\n  assert %s\nexcept KeyError: pass", "a", "False"),
    ("warn conditional-assertion", "py", "seen = {}\ntotal(seen)\n%s\nif seen: assert seen[1] == 1", "", "assert seen"),
    (
        "warn conditional-assertion",
        "py",
        "seen = []\n%s\nfor each in seen: assert each == 1",
        "total(seen.append)",
        "for n in (1, 2): seen.append(total(n))",
    ),
    ("warn conditional-assertion", "ts", "let a;\ntotal((n) => { a = n; });\n%s expect(a).toBe(1);", "if (a)", ""),
    ("warn conditional-assertion", "py", "total(till)\nif till.%s: assert till.sum == 1", "ring.called", "is_new"),
    ("warn conditional-assertion", "py", "a = total(1)\nassert a.%s\nif a.fee: assert a.fee == 1", "ok", "fee"),
    (
        "warn conditional-assertion",
        "ts",
        "try {\nconst a = total(1);\n%s { expect(a.sum).toBe(1); }\n} finally { close(); }",
        "if (a.ok)",
        "",
    ),
    ("warn test-returns-early", "go", CASES, "", 'if (err != nil) != c.fails { t.Fatal("wrong") }'),
    (
        "warn test-returns-early",
        "go",
        CASES,
        'b, oldErr := OldTotal(c.n)\nif (err == nil) != (oldErr == nil) { t.Fatal("differs") }',
        "require.NoError(t, err)",
    ),
    (
        "warn test-returns-early",
        "ts",
        "const a = total(1);\nexpect(%s.ok).toBe(true);\nif (!a.ok) return;\nexpect(a.sum).toBe(1);",
        "till",
        "a",
    ),
    ("warn test-returns-early", "kt", "val a = total(1) ?: %s\nassertEquals(1, a.sum)", "return", "fail()"),
]


def found(language, body, name="rounds"):
    path, text = FILES[language]
    text = text.replace("NAME", name).replace("BODY", body.replace("\n", "\n "))
    checks = judge_files({path: text}, select=["verified-nothing", "silent-skip/test-returns-early"])
    return {f"{each.status.value} {each.code.partition('/')[2]}" for each in checks if each.locations}


@pytest.mark.parametrize(("verdict", "language", "body", "flawed", "honest"), PAIRS)
def test_only_the_flawed_twin_is_reported(verdict, language, body, flawed, honest):
    assert (found(language, body % flawed), found(language, body % honest)) == ({verdict}, set())


@pytest.mark.parametrize("first", ["", "assert total(1) == 1\n"])
@pytest.mark.parametrize(("name", "status"), [("rounds", "fail"), ("handles_no_lines", "warn")])
def test_a_comment_excuses_assert_true_only_if_the_name_agrees(first, name, status):
    assert found("py", f"{first}pay(1)\nassert True  # it did not raise", name) == {f"{status} always-true"}


@pytest.mark.parametrize(
    ("language", "body", "status"),
    [
        ("py", "line = socket.socket()\nline.settimeout(1)\ntry: line.connect(SHOP)\nfinally: line.close()", "warn"),
        ("py", "redis.Redis.from_url(SHOP).ping()", "warn"),
        ("ts", "const shop = new Client(url);\nawait shop.connect();\nawait shop.end();", "warn"),
        ("cs", "using var shop = new SqlConnection(url);\nshop.Open();", "warn"),
        ("py", "till.connect()\ntill.total(1)", "fail"),
        ("py", "open(PRICES).close()", "fail"),
    ],
)
def test_reaching_a_service_may_be_the_check(language, body, status):
    assert found(language, body) == {f"{status} no-assertion"}
