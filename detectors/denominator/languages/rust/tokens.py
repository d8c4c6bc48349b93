"""Rust's grammar, and what it takes to read a macro's input as code."""

from __future__ import annotations

import tree_sitter
import tree_sitter_rust

from denominator.languages._native import wrapped
from denominator.languages._tree_sitter import Grammar, Raw
from denominator.patterns import regex
from denominator.source.syntax import Kind, Node

GRAMMAR = Grammar(tree_sitter_rust.language, ("line_comment", "block_comment"))

_DRAWN = regex(rb"\b(\w+) in ")
_CAPTURE = regex(r"(?<!\{)\{([^\W\d]\w*)(?::[^{}]*)?\}")


def reparsed(code: bytes, place: Raw) -> Raw | None:
    """The statement that `code` is, if it is one, with the lines of `place`."""
    lines = tree_sitter.Range(place.start_point, (place.end_point[0] + 1, 0), 0, len(code))
    root = tree_sitter.Parser(GRAMMAR.language, included_ranges=[lines]).parse(code).root_node
    return None if root.has_error else root.named_child(0)


def property_tests(raw: Raw) -> Raw | None:
    """The functions in `proptest! { … }` as a module's body. `count in 1..9` is read as a parameter."""
    tokens = raw.children[-1] if raw.type == "macro_invocation" and raw.children[0].text == b"proptest" else None
    if tokens is None:
        return None
    whole, code, done = tokens.text or b"", b"mod m ", 0
    for keyword, signature in zip(tokens.children, tokens.children[2:], strict=False):
        if keyword.type == "fn" and (written := signature.text):
            start = signature.start_byte - tokens.start_byte
            drawn = b"".join(b"%b: T," % name for name in _DRAWN.findall(written))
            code += whole[done:start] + b"(%b%b)" % (drawn, b"\n" * written.count(b"\n"))
            done = start + len(written)
    module = reparsed(code + whole[done:], tokens)
    return module.child_by_field_name("body") if module else None


def as_keyword(node: Node) -> Node:
    if node.kind == Kind.ASSIGN and node.text == "=" and node.children[0].kind == Kind.NAME:
        return wrapped(Kind.KEYWORD, node.children[0].text, node.children[1])
    return node


def as_template(node: Node) -> Node:
    """A format string reads the variables that it names."""
    pieces = _CAPTURE.split(node.text) if node.kind == Kind.STRING else ()
    if len(pieces) < 2:
        return node
    parts = [
        Node(Kind.NAME if index % 2 else Kind.STRING, text, node.line, node.end_line)
        for index, text in enumerate(pieces)
        if text
    ]
    return wrapped(Kind.TEMPLATE, "", *parts)
