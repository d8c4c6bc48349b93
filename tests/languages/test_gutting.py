"""Which functions are emptied, and that the result builds and gives the empty value."""

import asyncio
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from denominator.errors import Unavailable
from denominator.evidence.trees import MemoryTree
from denominator.facts import failed_to_build
from denominator.source.mutation.edits import SourceText, insert
from denominator.source.mutation.mutants import mutants_in
from support.source import index


def mutants(files, base=None):
    files = {path: text if isinstance(text, bytes) else text.encode() for path, text in files.items()}
    return {each.qualified: each for each in mutants_in(index(files, base), MemoryTree(files))}


def gutted(path, text, name):
    return mutants({path: text})[name].content().decode()


def test_only_working_production_functions_that_the_run_changed_are_emptied():
    nested = "def outer():\n    def inner():\n        return {}\n    return inner() + {}\n"
    base = {"a.py": "def moved(a):\n    return a+1\n" + nested.format(1, 1), "c.py": nested.format(1, 1)}
    others = (
        "def moved(a):\n    return (a + 1)\n"
        "def empty():\n    return None\n"
        "# STUB: waits for the API\ndef later():\n    return 3\n"
        "class A:\n    def __repr__(self):\n        return 'A'\n"
        "    @abstractmethod\n    def must(self):\n        return 1\n"
        "    def real(self):\n        return 2\n"
    )
    files = {"a.py": nested.format(2, 1), "b.py": others, "test_a.py": "def helper():\n    return 7\n"}
    assert list(mutants(files, base)) == ["outer.inner", "A.real"]
    assert list(mutants({"c.py": nested.format(2, 2)}, base)) == ["outer", "outer.inner"]


def test_a_change_to_a_nested_arrow_function_is_not_its_owners():
    code = "function outer() {{\n  const inner = () => {};\n  return inner();\n}}\n"
    assert list(mutants({"a.js": code.format(2)}, {"a.js": code.format(1)})) == ["outer.inner"]


def test_python_functions_keep_their_kind_and_the_file_its_encoding():
    code = (
        "# coding: latin-1\nimport contextlib\n"
        "def one(é='é'): 'Doc.'; return é\n"
        "def many():\n\tfor n in (1, 2):\n\t\tyield n\n"
        "async def stream():\n    yield 1\n"
        "def wraps():\n    @staticmethod\n    def inner(): pass\n    return inner\n"
        "@contextlib.contextmanager\ndef held():\n    yield 1\n"
        "class Bag:\n    def __len__(self):\n        return 3\n"
    )
    found = mutants({"a.py": code.replace("\n", "\r\n").encode("latin-1")})

    def load(name):
        content, scope = found[name].content(), {}
        assert content.count(b"\n") == content.count(b"\r\n")
        exec(content, scope)
        return scope[name.partition(".")[0]]

    async def drain():
        return [each async for each in load("stream")()]

    assert (load("one")(), load("one").__doc__, load("wraps")()) == (None, "Doc.", None)
    assert (list(load("many")()), asyncio.run(drain()), len(load("Bag.__len__")())) == ([], [], 0)
    with load("held")() as value:
        assert value is None


def test_newer_python_syntax_is_kept():
    assert gutted("a.py", "def f[T](a: T):\n    return a\n", "f") == "def f[T](a: T):\n    return None; return a\n"


@settings(derandomize=True, max_examples=50)
@given(st.text(), st.sampled_from(["utf-8-sig", "utf-16"]))
def test_an_edit_leaves_the_rest_of_a_file_as_it_was(text, encoding):
    assert SourceText(text.encode(encoding)).edited([insert(0, "x")]) == f"x{text}".encode(encoding)


PROGRAMS = {
    "a.js": ("const f = (a) => ({ a });\nconsole.log(f(1));\n", "f", "node a.js", "undefined"),
    "A.java": (
        "import java.util.*;\nclass A {\n  static <T> List<T> f(T a) { return List.of(a); }\n"
        "  public static void main(String[] a) { System.out.println(f(1)); }\n}\n",
        "A.f",
        "javac A.java && java A",
        "[]",
    ),
    "a.rs": (
        "#![deny(warnings)]\nuse std::cmp::max;\n"
        "fn f(mut a: u8) -> Result<(u8, Option<u8>), String> { a += 1; Ok((max(a, 1), Some(a))) }\n"
        'fn main() { println!("{:?}", f(1)); }\n',
        "f",
        "rustc a.rs && ./a",
        "Ok((0, None))",
    ),
    "a.go": (
        'package main\nimport "net/url"\nvar parse = url.Parse\n'
        "func f(url string) (*url.URL, int) { u, _ := parse(url); return u, 1 }\n"
        'func main() { u, n := f("a"); if u == nil { println(n) } }\n',
        "f",
        "go run a.go 2>&1",
        "0",
    ),
}


@pytest.mark.parametrize("path", PROGRAMS)
def test_a_mutant_builds_and_gives_the_empty_value(path, tmp_path):
    code, name, command, printed = PROGRAMS[path]
    if not shutil.which(tool := command.split()[0]):
        pytest.skip(f"{tool} is not installed")

    def run(text):
        (tmp_path / path).write_text(text)
        done = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True, check=False)
        return done.stdout + done.stderr

    assert run(gutted(path, code, name)).strip() == printed
    assert failed_to_build(path, run(code + ")"))


@pytest.mark.parametrize(
    ("path", "code", "expected"),
    [
        ("a.ts", "function f(a: number) { return a; }", "if (true as boolean) return undefined as never; return a;"),
        ("a.kt", "fun f(a: Int, b: Long) = a + b\n", "= if (true) 0L else ( a + b)"),
        ("a.kt", "// é\nfun f(a: Int): List<Int> {\n  return listOf(a)\n}\n", "{ if (true) return emptyList();\n"),
        ("a.swift", "func f(a: Int) -> [String: Int] { g(a) }\n", "{ return [:] }"),
        ("a.swift", "func f(a: Int) throws -> (n: Int, User?) { g(a) }\n", "{ return (0, nil) }"),
    ],
)
def test_the_empty_value_follows_the_type(path, code, expected):
    assert expected in gutted(path, code, "f")


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.go", "package a\nfunc f() (int, error) { return 0, nil }\n"),
        ("A.java", "class A { boolean f() { return false; } }"),
        ("a.rs", "fn f() -> Result<(), E> { Ok(()) }\n#[cfg(test)]\nmod t { fn g() -> u8 { 1 } }\n"),
        ("a.rs", 'impl fmt::Debug for A {\n  fn fmt(&self, f: &mut F) -> fmt::Result { write!(f, "A") }\n}\n'),
        ("a.kt", "fun f(): List<Int> = emptyList()\n"),
    ],
)
def test_what_emptying_would_not_change_has_no_mutant(path, code):
    assert mutants({path: code}) == {}


@pytest.mark.parametrize(
    ("path", "code", "why"),
    [
        ("a.kt", "fun f(): User = User(1)\n", "`User`"),
        ("a.kt", "fun f() = load()\n", "inferred"),
        ("a.rs", "struct A(u8);\nimpl A { fn new() -> Self { A(1) } }\n", "`Self`"),
        ("A.java", "class A { final int n; A() { n = 1; } }", "final"),
        ("a.js", "class A extends B { constructor() { super(1); } }", "super"),
    ],
)
def test_a_function_with_no_empty_form_says_why(path, code, why):
    (mutant,) = mutants({path: code}).values()
    assert why in mutant.obstacle
    with pytest.raises(Unavailable, match=why):
        mutant.content()


@pytest.mark.parametrize(
    ("path", "output", "expected"),
    [
        ("a.py", 'E     File "/x/a.py", line 2\nE       def (\nE           ^\nE   SyntaxError: invalid syntax', True),
        ("a.py", 'File "/x/a.py", line 2, in f\n    eval(s)\nSyntaxError: bad', False),
        ("a.ts", "a.ts:1:2 - \x1b[91merror\x1b[0m TS2322: no", True),
        ("a.ts", "Error: Transform failed with 1 error:", True),
        ("a.js", 'SyntaxError: "undefined" is not valid JSON\n    at f (a.js:1:2)', False),
        ("a.go", "--- FAIL: TestF\n    a_test.go:7: got 0\nFAIL\ta\t0.1s", False),
        ("a.rs", "thread 'f' panicked at a.rs:1:2\nerror: test failed, to rerun pass `--lib`", False),
        ("a.kt", "e: file:///x/a.kt:1:2 Unresolved reference", True),
        ("A.java", "[ERROR] /x/A.java:[3,9] cannot find symbol", True),
        ("A.java", "[ERROR]   ATest.f:7 expected: <1>\nExecution failed for task ':test'.\nBUILD FAILED", False),
        ("a.swift", "/x/a.swift:3:9: error: cannot convert", True),
        ("a.swift", "/x/T.swift:3: error: T.testF : XCTAssertEqual failed", False),
    ],
)
def test_build_errors_are_told_from_test_failures(path, output, expected):
    assert failed_to_build(path, output) is expected
