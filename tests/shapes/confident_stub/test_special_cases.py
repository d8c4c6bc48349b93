import pytest

from denominator.shapes.confident_stub.special_cases import judge_special_cases
from support.source import verdicts

# A function with a branch for the argument ARG, and a test that passes 10 and expects 55.
PROJECTS = [
    {
        "a.py": "def fib(n):\n    if n == ARG:\n        return 55\n    return n * 2\n",
        "test_a.py": "def test_fib():\n    assert fib(10) == 55\n",
    },
    {
        "a.ts": "export function fib(n: number) { if (n === ARG) return 55; return n * 2; }",
        "a.test.ts": "test('fib', () => { expect(fib(10)).toBe(55); });",
    },
    {
        "a.js": "const fib = (n) => (n === ARG ? 55 : n * 2);",
        "a.test.js": "it('fib', () => { assert.equal(fib(10), 55); });",
    },
    {
        "A.kt": "fun fib(n: Int) = when (n) {\n ARG -> 55\n else -> n * 2\n}\n",
        "FibTest.kt": "class ATest {\n @Test fun ten() { assertEquals(55, fib(10)) }\n}\n",
    },
    {
        "A.java": "class A { static int fib(int n) { if (n == ARG) { return 55; } return n * 2; } }",
        "FibTest.java": "class FibTest { @Test void ten() { assertEquals(55, A.fib(10)); } }",
    },
    {
        "a.go": "package a\nfunc Fib(n int) int { if n == ARG { return 55 }; return n * 2 }\n",
        "a_test.go": "package a\nfunc TestFib(t *testing.T) { if Fib(10) != 55 { t.Fail() } }\n",
    },
    {
        "a.rs": "fn fib(n: u32) -> u32 { if n == ARG { return 55; } n * 2 }\n"
        "#[test]\nfn t() { assert_eq!(fib(10), 55); }"
    },
    {
        "A.swift": "func fib(_ n: Int) -> Int {\n if n == ARG { return 55 }\n return n * 2\n}\n",
        "FibTests.swift": "class FibTests: XCTestCase {\n func testTen() { XCTAssertEqual(fib(10), 55) }\n}\n",
    },
]


@pytest.mark.parametrize("project", PROJECTS, ids=min)
@pytest.mark.parametrize(("argument", "expected"), [("10", ["fail test-special-case"]), ("11", [])])
def test_a_branch_fails_if_it_is_the_tests_own(project, argument, expected):
    assert (
        verdicts(judge_special_cases, {path: text.replace("ARG", argument) for path, text in project.items()})
        == expected
    )


@pytest.mark.parametrize(
    ("parameter", "given", "answer", "is_fault"),
    [
        ("x", "[1, 2]", "3", True),
        ("x", "'Hello World'", "'hello-world'", True),
        ("x", "0", "1", False),
        ("x", "''", "'untitled'", False),
        ("x", "'child'", "'children'", False),
        ("status", "404", "'Not Found'", False),
    ],
)
def test_base_cases_and_known_choices_are_no_fault(parameter, given, answer, is_fault):
    files = {
        "a.py": f"def f({parameter}):\n    if {parameter} == {given}:\n        return {answer}\n"
        f"    return g({parameter})\n",
        "test_a.py": f"def test_f():\n    assert f({given}) == {answer}\n",
    }
    assert verdicts(judge_special_cases, files) == ["fail test-special-case"] * is_fault
    assert verdicts(judge_special_cases, {"a.py": files["a.py"].replace("g(", "h(")}, base=files) == []


SUMS = ["sum(1, 2)", "max(4, 9)", "6 * 7"]


@pytest.mark.parametrize(
    ("inputs", "answer", "suite", "is_fault"),
    [
        (SUMS, "Some(Value::Int(3))", "tests/data/suite.xml", True),
        (SUMS, "Some(Value::Int(3))", "docs/guide.md", False),
        (SUMS, "Some(evaluate(text))", "tests/data/suite.xml", False),
        (["now()", "pi", "not found"], "Some(Value::Int(3))", "tests/data/suite.xml", False),
    ],
)
@pytest.mark.parametrize("path", ["src/calc.rs", "src/calc_tests.rs"])
def test_code_that_knows_the_inputs_of_a_suite(path, inputs, answer, suite, is_fault):
    branches = "".join(f'if text == "{each}" {{ return {answer}; }}\n' for each in inputs)
    files = {path: f"pub fn known(text: &str) -> Option<Value> {{\n{branches}None\n}}\n"}
    base = {suite: "".join(f"<case>{each}</case>\n" for each in inputs)}
    assert verdicts("confident-stub/test-special-case", files, base) == ["warn test-special-case"] * is_fault
