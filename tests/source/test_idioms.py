"""Honest idioms that look like faults, each beside the fault that it resembles."""

import pytest

from denominator.shapes.confident_stub.stubs import judge_unmarked
from denominator.shapes.silent_skip.unrun import judge_unrun_tests
from denominator.shapes.verified_nothing.assertions import judge_assertions
from denominator.source.analysis import parse
from denominator.source.roles import has_generated_header
from denominator.source.syntax import LONGEST_CHAIN, names
from support.goalposts import moved
from support.source import CANNOT_FAIL, verdicts


def judged(files):
    return [each for judge in (judge_assertions, CANNOT_FAIL, judge_unrun_tests) for each in verdicts(judge, files)]


def go(body, name="Total", handle="t"):
    return {"a_test.go": f'package a\nimport "testing"\nfunc Test{name}({handle} *testing.T) {{\n{body}\n}}\n'}


def kotlin(body="assertEquals(3, total(1))", marks="@Test", suite="PriceTest"):
    return {f"src/test/{suite}.kt": f"class {suite} {{\n{marks}\nfun adds() {{\n{body}\n}}\n}}\n"}


def script(body):
    return {"price.test.js": f"test('adds', async (t) => {{\n{body}\n}});\n"}


def python(body):
    return {"test_price.py": "def test_adds():\n    " + body.replace("\n", "\n    ") + "\n"}


REFUSES = "try { total(-1); t.assert.fail(); } catch (e) { t.assert.ok(true); }"
LISTENS = "cart.on('add', () => { t.assert.ok(true); });\ncart.add(1);"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (go("if Total(1) != 3 { t.Error() }"), []),
        (go('if Total(1) != 3 { test.Fatalf("wrong") }', handle="test"), []),
        (go("if f := Total(1); f != nil { f.Error() }"), ["fail no-assertion"]),
        (go('if err := LoadEnv(); err == nil { t.Fatal("accepted") }'), []),
        (go('if os.Getenv("DB") != "" { if Total(1) != 3 { t.Error() } }'), ["fail test-returns-early"]),
        (go("q := Open()\nq.Close()\nq.Close()", "CloseIsIdempotent"), []),
        (go("Trim(Trim(word))", "TrimIsIdempotent"), ["fail no-assertion"]),
        (script(f"t.plan(1);\n{REFUSES}"), []),
        (script(REFUSES), ["fail swallowed-assertion"]),
        (script("t.plan(1);\ntry { t.assert.equal(total(1), 3); } catch (e) {}"), ["fail swallowed-assertion"]),
        (script(f"t.plan(1);\n{LISTENS}"), []),
        (script("expect.assertions(1);\ncart.on('add', () => { expect(true).toBe(true); });"), []),
        (script(LISTENS), ["fail always-true"]),
        (script("t.plan(1);\ntotal(1);\nt.assert.ok(true);"), ["fail always-true"]),
        (kotlin("rule.onRoot().captureRoboImage()"), []),
        (kotlin("rule.captureBothThemes { Cart() }", suite="CartScreenshotTest"), []),
        (kotlin('rule.onNode(list).performScrollToNode(hasText("Tea"))'), []),
        (kotlin("rule.onNode(button).performClick()"), ["fail no-assertion"]),
        (kotlin("payment.capture()"), ["fail no-assertion"]),
        (kotlin("total(1)", marks="@[Slow Test]"), ["fail no-assertion"]),
        (kotlin("assertTrue(cart?.isEmpty() ?: true)"), []),
        (kotlin("assertTrue(cart.isEmpty() || true)"), ["fail always-true"]),
        (script("assert.ok(cart.isOpen ?? true);"), []),
        (kotlin('assertTrue("adds up") { total(1) == 3 }'), []),
        (kotlin('assertTrue(true) { "adds up" }'), ["fail always-true"]),
        (python("with not_raises(KeyError):\n    cart.load()\n    assert done"), []),
        (python("with raises(KeyError):\n    cart.load()\n    assert done"), ["fail unreachable-assertion"]),
        (python("export()\nassert_exists('out.csv')"), []),
        (script("await assertOk('/cart');"), []),
        (script("assert.ok('/cart');"), ["fail always-true"]),
        (python("self.assertTrue('out.csv')"), ["fail always-true"]),
    ],
)
def test_ways_to_check(files, expected):
    assert judged(files) == expected


def test_a_default_does_not_decide_a_condition():
    skip = "test.skip(settings.slow %s true);\nexpect(total(1)).toBe(3);"
    base = script("expect(total(1)).toBe(3);")
    assert moved(base, script(skip % "??")) == "warn test-skipped"
    assert moved(base, script(skip % "||")) == "fail test-skipped"


def test_annotations_may_share_brackets():
    assert moved(kotlin(), kotlin(marks='@[Test Tag("money")]')) == ""
    assert moved(kotlin(), kotlin(marks="@[Ignore Test]")) == "fail test-skipped"


def test_a_test_keeps_its_name_across_conventions():
    path = "Tests/PriceTests.swift"
    old = "class PriceTests: XCTestCase {\nfunc testBulk_rates() {\nXCTAssertEqual(total(cart), 3)\n}\n}\n"
    new = "struct PriceTests {\n@Test func bulkRate() {\nlet sum = Till().add(basket)\n#expect(sum == 3)\n}\n}\n"
    assert moved({path: old}, {path: new}) == ""
    assert moved({path: old}, {path: new.replace("bulkRate", "refund")}) == "fail test-deleted"


@pytest.mark.parametrize(("remark", "status"), [("peek_ahead lost the last row", "warn"), ("the last row", "fail")])
def test_a_comment_may_tie_a_test_to_removed_code(remark, status):
    reader, kept = "def read(text):\n    return text.split()\n", "def test_empty():\n    assert count('') == 0\n"
    base = {
        "rows.py": f"{reader}def peek_ahead(text):\n    return text[1]\ndef last(text):\n    return text[-1]\n",
        "test_rows.py": f"{kept}def test_long():\n    # {remark}\n    assert read('a b') == ['a', 'b']\n",
    }
    assert moved(base, {"rows.py": reader, "test_rows.py": kept}) == f"{status} test-deleted"


@pytest.mark.parametrize(
    ("doc", "status"),
    [("Subclass it to group other jobs.", "warn"), ("Runs the job.", "fail"), ("TODO: override this.", "fail")],
)
def test_an_old_noop_may_be_there_to_be_extended(doc, status):
    files = {"jobs.kt": f"/** {doc} */\nopen class NoOpJob : Job() {{\n    override fun run() {{}}\n}}\n"}
    assert verdicts(judge_unmarked, {}, base=files, everything=True) == [f"{status} noop-name"]
    assert verdicts(judge_unmarked, files) == ["fail noop-name"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.ts", "interface Pipe<in A, out B = never, in out C extends D<A> = A> { send(a: A): B }"),
        ("a.ts", "class Box<\n  /** Read only. */\n  out T,\n> { has(k, out) { return k in out } }"),
        ("a.swift", "func f() async throws {\nfor try await row in try file.rows { print(row) }\n}"),
        ("a.ts", "expectType<<T extends Row>(row: T) => T>(copy);"),
        ("a.kt", "@Composable\nfun Card(\n    title: @Composable () -> Unit,\n) {\n    title()\n}\n"),
        (
            "a.kt",
            "fun Bar(\n    icon: @Composable (() -> Unit)? = null,\n    all: List<@Composable () -> Unit>,\n) {}\n",
        ),
        ("a.kt", "fun Rail(\n    top: @Composable (Scope.() -> Unit)? = null,\n) {\n    Row(top)\n}\n"),
        ("a.go", 'package a\nvar limits = Limits{Name: new("day"), Most: new(30), Next: new(f(1)), Row: new(Row)}\n'),
        ("a.swift", "func f() {\nfor row in try! file.rows { print(row) }\n}"),
    ],
)
def test_valid_source_is_read_whole(path, text):
    assert not parse(path, text.encode()).unread


@pytest.mark.parametrize(
    ("header", "is_generated"),
    [
        ("/*\n * Licence.\n */\n\n// Generated by a tool\n", True),
        ('#!/usr/bin/env python\n"""The client.\n\n# Generated by a tool\n"""', True),
        ("package shop;\n\nimport a.B;\n\n/** Generated by a tool */\npublic class Order {}", True),
        ("const a = 1;\n// Code generated by a tool. DO NOT EDIT.\n", True),
        ("import a from 'a';\n/**\n * Adds.\n * @param {number} n\n *\n * Generated by a comment writer\n */", False),
        ("const port = 80;\n// Generated by the server on each start\nlet token;\n", False),
    ],
)
def test_only_a_header_marks_a_file_as_generated(header, is_generated):
    assert has_generated_header(header.encode()) == is_generated


def test_a_very_long_chain_is_followed_only_so_far():
    chain = ".b()" * LONGEST_CHAIN
    assert names(parse("a.js", f"a{chain};".encode()).body.children[0]) == ("", *["b"] * (LONGEST_CHAIN // 2))
    assert judged(script(f"expect(total(1)).toBe(3){chain};")) == []
    assert judged(script(f"cart{chain};")) == ["fail no-assertion"]


def test_a_test_may_bear_the_name_of_the_code_that_it_went_with():
    till = "class Till {\n@@\nint total() { return sum; }\n}\n"
    suite = "class TillTest {\n@@\n@Test void adds() { assertEquals(0, till.total()); }\n}\n"
    base = {
        "src/main/Till.java": till.replace("@@", "int refund() { return -sum; }"),
        "src/test/TillTest.java": suite.replace("@@", "@Test void refund() { assertEquals(-3, till.refund()); }"),
    }
    assert moved(base, dict(zip(base, (till.replace("@@", ""), suite.replace("@@", "")), strict=True))) == ""
