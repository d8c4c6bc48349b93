import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from denominator.source.analysis import parse
from support.source import index

FUNCTIONS = {"go": "package a\nfunc f() T {\n%s\n}", "rs": "fn f() -> T {\n%s\n}", "swift": "func f() -> T {\n%s\n}"}

GO = """
    package a

    // Store keeps rows.
    type Store interface { Put(row string) error }
    type Suite struct { *suite.Suite; a, b Store }
    func (s *Suite) TestPut() {}
    func (r *Remote[T]) put(row string) {}
    func TestPut(t *testing.T) {}
    func TestMain(m *testing.M) {}
    func Testify(t *testing.T) {}
    func BenchmarkPut(b *testing.B) {}
"""
RUST = """
    impl Store for Disk { fn put(&self, row: &str) {} }
    /// Keeps rows.
    #[derive(Debug)]
    pub struct Disk { files: Arc<dyn Files> }
    trait Store { fn put(&self, row: &str); fn flush(&self) {} }
    impl Store for Remote {}
    #[cfg(unix)]
    mod unix { fn open() {} }
    #[cfg(test)]
    mod tests {
        fn helper() {}
        #[tokio::test]
        #[ignore = "slow"]
        async fn puts() {}
    }
"""
SWIFT = """
    protocol Store { func put(_ row: String) }
    extension Store { func flush() {} }
    /// Keeps rows.
    struct Disk { let files: Files; private var size: Int { 1 } }
    extension Disk: Store { func put(_ row: String = "") {} }
    #if DEBUG
    func sample() {}
    #else
    func real() {}
    #endif
    class DiskTests: XCTestCase {
        func testPut() {}
        func testWith(row: String) {}
        private func testHidden() {}
    }
    @Test(.disabled("slow")) func off() {}
    @Test(.disabled(if: isSlow)) func sometimes() {}
"""


def read(path, text):
    return parse(path, textwrap.dedent(text).encode())


def shown(node):
    if node.kind in ("name", "number", "boolean", "absent"):
        return node.text or "-"
    return f"({' '.join(filter(None, [node.kind, node.text, *map(shown, node.children)]))})"


def outline(module):
    return {each.qualified: " ".join(sorted(each.modifiers - {"exported"})) for each in module.definitions}


@pytest.mark.parametrize(
    ("suffix", "code", "expected"),
    [
        (
            "go",
            "if x := g(); !x { return 1, nil }",
            "(declare x - (call g)) (if (unary not x) (block (return (list tuple 1 (null)))) -)",
        ),
        ("go", "return &T{a: 1}", "(return (call record T (keyword a 1)))"),
        ("go", "defer s.Close()", "(other defer (call (member Close s)))"),
        ("go", "*p = 1; n++", "(assign = (index p -) 1) (assign += n 1)"),
        ("go", "for _, v := range xs { c <- v }", "(loop for (list tuple _ v) xs (block (call (member send c) v)) -)"),
        ("go", "switch a { case 1: g()\ndefault: }", "(switch a (case 1 - (block (call g))) (case - - (block)))"),
        ("rs", "g()?; Ok(())", "(unary ? (call g)) (return (call Ok (null)))"),
        (
            "rs",
            "if a { 1 } else if b { 2 } else { g(); }",
            "(if a (block (return 1)) (block (if b (block (return 2)) (block (call g)))))",
        ),
        (
            "rs",
            "match a { 1 if b => true, _ => None }",
            "(switch a (case 1 b (block (return true))) (case - - (block (return (null)))))",
        ),
        ("rs", "assert_eq!(a.b(), &a);", "(call assert_eq (call (member b a)) a)"),
        ("rs", 'println!("is {a}");', "(call println (template (string is ) a))"),
        ("rs", "m!(a => assert!(true), 1);", "(call m (other tokens a (call assert true)) 1)"),
        ("rs", "g(|x| x == 1);", "(call g (lambda (list tuple x) (block (return (compare == x 1)))))"),
        ("go", "s.h[i](c)", "(call (index (member h s) i) c)"),
        (
            "swift",
            "a > 0 && b == c + d.e() || f",
            "(return (binary or (binary and (compare > a 0) (compare == b (binary + c (call (member e d))))) f))",
        ),
        (
            "swift",
            "#if DEBUG\nreturn 1\n#endif\nreturn g()",
            "(if (other #if DEBUG) (block (return 1)) -) (return (call g))",
        ),
        ("swift", "#if A\n1\n#else\n2\n#endif", "(if (other #if A) (block (return 1)) (block (return 2)))"),
        ("swift", "true // yes", "(return true)"),
        ("swift", "return .success(())", "(return (call (member success -) (null)))"),
        ("swift", "a + b.c(1)", "(return (binary + a (call (member c b) 1)))"),
        ("swift", "!a.b().c", "(return (unary not (member c (call (member b a)))))"),
        (
            "swift",
            "try? a?.b(c: 1) { $0 }",
            "(return (unary try? (call (member b a) (keyword c 1) (lambda (list tuple) (block (return $0))))))",
        ),
        ("swift", "try await a.b(x[1])", "(return (await (call (member b a) (index x 1))))"),
        (
            "swift",
            "guard let a = b, c else { throw e }",
            "(if (unary not (binary and (declare a - b) c)) (block (throw e)) -)",
        ),
        ("swift", "if a { 1 } else { 2 }", "(if a (block (return 1)) (block (return 2)))"),
        ("swift", "do { try g() } catch let e as E { }", "(try (block (call g)) (catch e E (block)) - -)"),
        (
            "swift",
            'let a = "x\\(b)"\n#expect(a == a)',
            "(declare a - (template (string x) b)) (call expect (compare == a a))",
        ),
    ],
)
def test_statements_are_lowered_to_the_neutral_tree(suffix, code, expected):
    (function,) = read(f"a.{suffix}", FUNCTIONS[suffix] % code).definitions
    assert " ".join(map(shown, function.body.children)) == expected


def test_go_definitions():
    module = read("a_test.go", GO)
    assert outline(module) == {
        "Store": "interface",
        "Store.Put": "abstract",
        "Suite": "suite",
        "Suite.TestPut": "test",
        "Remote.put": "",
        "TestPut": "test",
        "TestMain": "",
        "Testify": "",
        "BenchmarkPut": "",
    }
    assert [each.name for each in module.named("Suite")[0].fields] == ["Suite", "a", "b"]
    assert (module.named("Remote.put")[0].receiver, module.definitions[0].doc) == ("r", "Store keeps rows.")


@pytest.mark.parametrize(
    ("path", "header", "expected"),
    [("a_windows.go", "", "conditional"), ("a.go", "//go:build cgo\n\n", "conditional"), ("windows.go", "", "")],
)
def test_go_files_for_some_builds_are_conditional(path, header, expected):
    assert outline(read(path, f"{header}package a\nfunc f() {{}}")) == {"f": expected}


def test_rust_definitions():
    module = read("src/lib.rs", RUST)
    assert outline(module) == {
        "Disk.put": "override",
        "Disk": "",
        "Store": "interface",
        "Store.put": "abstract",
        "Store.flush": "",
        "Remote": "",
        "unix.open": "conditional",
        "tests": "suite test-only",
        "tests.helper": "test-only",
        "tests.puts": "async skipped test test-only",
    }
    (disk,), (remote,) = module.named("Disk"), module.named("Remote")
    assert [shown(each) for each in (*disk.bases, *remote.bases, disk.fields[0].type)] == ["Store", "Store", "Files"]
    assert (disk.doc, module.named("Disk.put")[0].owner) == ("Keeps rows.", disk)


def test_swift_definitions():
    module = read("Disk.swift", SWIFT)
    assert outline(module) == {
        "Store": "interface",
        "Store.put": "abstract",
        "Store.flush": "",
        "Disk": "",
        "Disk.size": "property",
        "Disk.put": "",
        "sample": "conditional test-only",
        "real": "conditional",
        "DiskTests": "suite",
        "DiskTests.testPut": "test",
        "DiskTests.testWith": "",
        "DiskTests.testHidden": "",
        "off": "skipped test",
        "sometimes": "test",
    }
    (disk,) = module.named("Disk")
    assert (disk.doc, shown(disk.bases[0]), shown(disk.fields[0].type)) == ("Keeps rows.", "Store", "Files")
    assert [(each.name, each.value.kind) for each in module.named("Disk.put")[0].parameters] == [("row", "string")]


def test_a_macros_arguments_keep_their_lines():
    call = read("a.rs", "\n\nfn f() {\n  assert_eq!(\n    a,\n    b\n  );\n}").definitions[0].body.children[0]
    assert [each.line for each in call.children] == [4, 5, 6]


@pytest.mark.parametrize("suffix", FUNCTIONS)
def test_a_broken_function_is_left_out(suffix):
    sound = (FUNCTIONS[suffix] % "g()").replace("f()", "sound()")
    module = read(f"a.{suffix}", f"{sound}\n{FUNCTIONS[suffix].removeprefix('package a') % 'g(1 ^^^ ,, 2)'}")
    assert module.unread
    assert [each.name for each in module.definitions] == ["sound"]


@pytest.mark.parametrize(
    ("path", "code", "expected"),
    [
        ("cmd/main.go", 'package a\nimport "example.com/shop/store"', ["store/a.go", "store/b.go"]),
        ("cmd/main.go", 'package a\nimport "example.com/shop"', ["shop.go"]),
        ("cmd/main.go", 'package a\nimport "example.com/other/store"', []),
        ("src/lib.rs", "mod db;", ["src/db.rs"]),
        ("src/lib.rs", '#[path = "db/rows.rs"]\nmod other;', ["src/db/rows.rs"]),
        ("src/db.rs", "mod rows;", ["src/db/rows.rs"]),
        ("src/db.rs", "use super::Error;", ["src/lib.rs"]),
        ("src/db/rows.rs", "use super::Pool;", ["src/db.rs"]),
        ("src/db/rows.rs", "mod tests { use super::*; }", ["src/db/rows.rs"]),
        ("src/main.rs", "use crate::db::{rows::Row as R};", ["src/db/rows.rs"]),
        ("tests/all.rs", "use shop::db::Pool;", ["src/db.rs"]),
        ("src/main.rs", "use std::db::Pool;", []),
        ("Tests/A.swift", "@testable import Shop", ["Sources/Shop/Cart/Cart.swift"]),
    ],
)
def test_imports_resolve(path, code, expected):
    others = (
        "shop.go store/a.go store/b.go store/a_test.go src/lib.rs src/db.rs src/db/rows.rs Sources/Shop/Cart/Cart.swift"
    )
    source = index({**dict.fromkeys(others.split(), ""), "go.mod": "module example.com/shop\n", path: code})
    (imported,) = source.module(path).imports
    assert source.imported_files(path, imported.module) == expected


def test_go_imports_resolve_without_a_module_file():
    source = index({"store/a.go": "", "errors/a.go": "", "main.go": ""})
    assert [source.imported_files("main.go", each) for each in ("shop/store", "errors")] == [["store/a.go"], []]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from([("a.go", GO), ("a.rs", RUST), ("a.swift", SWIFT)]), st.integers(0, 500), st.integers(0, 30))
def test_damaged_code_is_read_within_its_lines(sample, start, length):
    path, text = sample
    damaged = text[:start] + text[start + length :]
    assert max(node.line for node in read(path, damaged).body.walk()) <= damaged.count("\n") + 2


@pytest.mark.parametrize("suffix", FUNCTIONS)
@pytest.mark.parametrize("code", ["a" + ".b()" * 1500, "(" * 1500 + "a" + ")" * 1500], ids=["chain", "brackets"])
def test_depth_does_not_overflow_the_stack(suffix, code):
    (function,) = read(f"a.{suffix}", FUNCTIONS[suffix] % f"return {code}").definitions
    assert "a" in [node.text for node in function.body.walk()]


def test_each_of_rusts_last_blocks_gives_the_value_in_some_build():
    body = "#[cfg(unix)]\n{ 1 }\n#[cfg(windows)]\n{ 2 }\n#[cfg(not(any(unix, windows)))]\n{ 3 }"
    (choice,) = parse("a.rs", (FUNCTIONS["rs"] % body).encode()).definitions[0].body.children
    assert choice.kind == "if"
    assert [each.children[-1].text for each in choice.walk() if each.kind == "return"] == ["1", "2", "3"]
