"""The many ways in which a test can fail, each beside a look-alike that cannot."""

import pytest

from denominator.shapes.verified_nothing.assertions import judge_assertions
from support.goalposts import moved
from support.source import CANNOT_FAIL, verdicts

FILES = {
    "js": ("test/price.test.js", "%s\ntest('adds', async (t) => {\n%s\n});\n"),
    "py": ("tests/test_price.py", "%s\ndef test_adds(cart):\n    %s\n"),
    "java": ("src/test/PriceTest.java", "%s\nclass PriceTest {\n@Test void adds() {\n%s\n}\n}\n"),
    "kt": ("src/test/PriceTest.kt", "%s\nclass PriceTest {\n@Test fun adds() {\n%s\n}\n}\n"),
    "go": ("a_test.go", 'package a\nimport "testing"\n%s\nfunc TestAdds(t *testing.T) {\n%s\n}\n'),
    "rs": ("tests/price.rs", "%s\n#[test]\nfn adds() {\n%s\n}\n"),
    "swift": ("Tests/PriceTests.swift", "%s\nclass PriceTests: XCTestCase {\nfunc testAdds() {\n%s\n}\n}\n"),
}
NAMED = "const { strictEqual, ok } = require('node:assert')"
BDD = "import static org.assertj.core.api.BDDAssertions.*;"
REST = "import static io.restassured.RestAssured.*;"
SAME = "macro_rules! same {\n    ($a:expr, $b:expr) => {\n        %s;\n    };\n}"


def file_of(language, head, body):
    path, frame = FILES[language]
    return {path: frame % (head, body)}


def judged(*case):
    return [each for judge in (judge_assertions, CANNOT_FAIL) for each in verdicts(judge, file_of(*case))]


@pytest.mark.parametrize(
    "case",
    [
        ("js", NAMED, "strictEqual(total(1), 3)"),
        ("js", "import { deepEqual as alike } from 'node:assert/strict'", "alike(total(1), [3])"),
        ("js", "import { rejects } from 'assert'", "await rejects(total(-1))"),
        ("js", "import a from 'node:assert'", "a.equal(total(1), 3)"),
        ("js", "import { strict as must } from 'node:assert'", "must.equal(total(1), 3)"),
        ("js", "const eq = require('assert').strictEqual", "eq(total(1), 3)"),
        ("js", "const assert = require('assert'); const { equal: eq } = assert", "eq(total(1), 3)"),
        ("js", "import { is } from 'uvu/assert'", "is(total(1), 3)"),
        ("js", "import { expect as want } from 'chai'", "want(total(1)).to.equal(3)"),
        ("js", "import invariant from 'tiny-invariant'", "invariant(total(1) === 3)"),
        ("js", "", "const p = tspl(t, { plan: 1 })\np.strictEqual(total(1), 3)"),
        ("js", "", "t = tspl(t, { plan: 1 })\ncart.on('add', () => { t.ok(true) })"),
        ("js", "", "const { strictEqual: eq } = tspl(t, { plan: 1 })\neq(total(1), 3)"),
        ("js", "", "const { ok } = tspl(t, { plan: 1 })\ncart.on('add', () => { ok(true) })"),
        ("js", "", "require('node:assert').strictEqual(total(1), 3)"),
        ("js", "", "t.test('one', function (sub) { sub.deepEqual(total(1), 3) })"),
        ("js", "", "t.strictSame(total(1), [3])"),
        ("js", "", "t.like(total(1), { sum: 3 })"),
        ("js", "", "const server = nock(url).get('/').reply(200)\nawait total(1)\nserver.done()"),
        ("js", "import { verify } from 'ts-mockito'", "total(1)\nverify(cart.add(1)).once()"),
        ("js", "import { RuleTester } from 'eslint'", "tester.run('a', rule, { valid: ['b'], invalid: [] })"),
        ("js", "import { execSync } from 'node:child_process'", "execSync('node build.js')"),
        ("py", "from pytest_check import check", "check.equal(total(1), 3)"),
        ("py", "from nose.tools import eq_", "eq_(total(1), 3)"),
        ("py", "from sqlalchemy.testing import is_", "is_(total(1), None)"),
        ("py", "from approvaltests import verify", "verify(total(1))"),
        ("py", "import sure", "total(1).should.equal(3)"),
        ("py", "import pytest", "pytest.assume(total(1) == 3)"),
        ("py", "from subprocess import run", "run(['build'], check=True)"),
        ("py", "from jsonschema import validate as conforms", "conforms(total(1), SCHEMA)"),
        ("py", "from aws_cdk.assertions import Template", "template.has_resource_properties('A', {})"),
        ("java", BDD, "then(total(1)).isEqualTo(3);"),
        ("java", BDD, "thenThrownBy(() -> total(-1)).hasMessage(why);"),
        ("java", "", "softly.then(total(1)).isEqualTo(3);"),
        ("java", REST, 'when().get("/").then().statusCode(200);'),
        ("java", "", "await().atMost(limit).until(() -> total(1) == 3);"),
        ("java", "", "StepVerifier.create(total(1)).verifyComplete();"),
        ("java", "", "new EqualsTester().addEqualityGroup(a, b).testEquals();"),
        ("java", "", "onView(withId(sum)).check(matches(isDisplayed()));"),
        ("java", "import org.openrewrite.test.RewriteTest;", 'rewriteRun(java("a", "b"));'),
        ("kt", "", "total(1)\ncart wasNot Called"),
        ("kt", "import org.awaitility.kotlin.*", "await until { total(1) == 3 }"),
        ("kt", "import io.restassured.module.kotlin.extensions.*", 'When { get("/") } Then { statusCode(200) }'),
        ("kt", "", "// Warm up.\nrepeat(9) { a.equals(b)\nrun() }\nassertTrue(nanos { a.equals(b) } < most)"),
        ("go", "", 'if Total(1) != 3 { log.Fatal("wrong") }'),
        ("go", "", "fmt.Println(Total(1))\nos.Exit(0)"),
        ("go", "", "var _ Adder = (*Cart)(nil)"),
        ("go", "", "assert.Panics(t, func() {\ncart := Open(nil)\nassert.NotNil(t, cart)\n})"),
        ("rs", SAME % "assert_eq!($a, $b)", "same!(total(1), 3);"),
        ("rs", "use helpers::same;", "same!(total(1), 3);"),
        ("rs", "", 'trybuild::TestCases::new().compile_fail("ui/*.rs");'),
        ("rs", "", "match total(1) { 3 => {}, _ => unimplemented!() }"),
        ("rs", "fn is_send<T: Send>() {}", "is_send::<Cart>();"),
        ("rs", "", "let _: u8 = total(1);"),
        ("swift", "func requireLazy<S: LazySequenceProtocol>(_: S) {}", "requireLazy(total(1))"),
        ("swift", "", "expect(2, passes: .even)"),
        ("swift", "", "assert([1], fails: .empty)"),
        ("swift", "", "let store = TestStore(initialState: Cart())\nawait store.send(.add) { $0.count = 1 }"),
        ("swift", "", "precondition(total(1) == 3)"),
    ],
)
def test_it_can_fail(case):
    assert judged(*case) == []


@pytest.mark.parametrize(
    ("case", "rule"),
    [
        (("js", NAMED, "total(1)"), "no-assertion"),
        (("js", NAMED, "total(1)\nok(true)"), "always-true"),
        (("js", NAMED, "const sum = total(1)\nstrictEqual(sum, sum)"), "self-comparison"),
        (("js", "import { equal } from 'lodash'", "equal(total(1), 3)"), "no-assertion"),
        (("js", "import { AssertionError } from 'assert'", "log(new Error(total(1)))"), "no-assertion"),
        (("js", "", "t.test('one', (sub) => { total(1); sub.end() })"), "no-assertion"),
        (("js", "", "nock(url).get('/').reply(200)\nawait total(1)"), "no-assertion"),
        (("js", "", "job.done()"), "no-assertion"),
        (("js", "", "total(1)\nrequire('assert').ok(true)"), "always-true"),
        (("py", "from operator import is_", "is_(total(1), None)"), "no-assertion"),
        (("py", "from subprocess import run", "run(['build'])"), "no-assertion"),
        (("py", "from sqlalchemy.testing import fixtures", "fixtures.session()"), "no-assertion"),
        (("java", BDD, "then(total(1));"), "never-asserted"),
        (("java", BDD, "total(1);\nthen(true).isTrue();"), "always-true"),
        (("java", BDD, "when(cart.sum()).thenReturn(3);\ntotal(1);"), "no-assertion"),
        (("java", REST, 'when().get("/");'), "no-assertion"),
        (("java", "", "StepVerifier.create(total(1));"), "no-assertion"),
        (("kt", "", "a.equals(b)\nassertTrue(total(1) == 3)"), "never-asserted"),
        (("go", "", "assert.Panics(t, func() {\nn := Total(-1)\nassert.Equal(t, 3, n)\n})"), "unreachable-assertion"),
        (("rs", SAME % "let _ = ($a, $b)", "same!(total(1), 3);"), "no-assertion"),
        (("rs", "", 'println!("{}", total(1));\ntracing::info!("done");'), "no-assertion"),
        (("rs", "", "let _ = total(1);"), "no-assertion"),
        (("swift", "func show(_ n: Int) {}", "show(total(1))"), "no-assertion"),
        (("swift", "", "#expect(true, sourceLocation: here)"), "always-true"),
        (("swift", "", "await store.send(.add)"), "no-assertion"),
    ],
)
def test_it_cannot_fail(case, rule):
    assert judged(*case) == [f"fail {rule}"]


def test_another_spelling_is_no_weakening():
    exact = file_of("js", "import assert from 'node:assert'", "assert.strictEqual(total(1), 3)")
    assert moved(exact, file_of("js", NAMED, "strictEqual(total(1), 3)")) == ""
    assert moved(exact, file_of("js", NAMED, "ok(total(1))")) == "fail test-weakened"
    exact = file_of("java", "", "assertThat(total(1)).isEqualTo(3);")
    assert moved(exact, file_of("java", BDD, "then(total(1)).isEqualTo(3);")) == ""
    assert moved(exact, file_of("java", BDD, "then(total(1)).isNotNull();")) == "fail test-weakened"


def test_another_module_required_in_place_is_not_taken_for_assert():
    assert judged("js", "", "require('lodash').equal(total(1), 3)") == ["fail no-assertion"]
