"""Rust's grammar, and what it takes to read a macro's input as code."""

from __future__ import annotations

import tree_sitter
import tree_sitter_rust

from denominator.languages._native import wrapped
from denominator.languages._tree_sitter import Grammar, Raw
from denominator.patterns import regex
from denominator.source.syntax import Kind, Node

GRAMMAR = Grammar(tree_sitter_rust.language, ("line_comment", "block_comment"))

_CAPTURE = regex(r"(?<!\{)\{([^\W\d]\w*)(?::[^{}]*)?\}")


def reparsed(code: bytes, place: Raw) -> Raw | None:
    """The statement that `code` is, if it is one, with the lines of `place`."""
    lines = tree_sitter.Range(place.start_point, (place.end_point[0] + 1, 0), 0, len(code))
    root = tree_sitter.Parser(GRAMMAR.language, included_ranges=[lines]).parse(code).root_node
    return None if root.has_error else root.named_child(0)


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
