"""Nodes on one line are told apart by their columns."""

import pytest

from denominator.source.analysis import parse
from denominator.source.syntax import Kind


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", "def f(): return g(left(1), right(2))"),
        ("a.js", "function f() { return g(left(1), right(2)) }"),
        ("a.ts", "function f() { return g(left(1), right(2)) }"),
        ("a.go", "func f() int { return g(left(1), right(2)) }"),
        ("a.rs", "fn f() -> u8 { g(left(1), right(2)) }"),
        ("A.java", "class A { int f() { return g(left(1), right(2)); } }"),
        ("A.cs", "class A { int f() { return g(left(1), right(2)); } }"),
        ("A.kt", "fun f(): Int { return g(left(1), right(2)) }"),
        ("A.swift", "func f() -> Int { return g(left(1), right(2)) }"),
    ],
)
def test_a_call_starts_where_it_is_written(path, source):
    body = parse(path, f"{source}\n".encode()).definitions[-1].body
    columns = [node.column for node in body.walk() if node.kind == Kind.CALL]
    assert columns == [source.index(name) for name in ("g(", "left(", "right(")]
