"""Parses Kotlin with ast-grep's grammar, and finds the way about its nodes."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Sequence

from ast_grep_py import SgNode, SgRoot

from denominator.evidence.source.syntax import Node

Raw = SgNode

COMMENTS = ("line_comment", "multiline_comment")
ERROR = "ERROR"

_ONE_LINE_BODY = re.compile(r"(?:class|interface|object)\b[^{}\n]{0,300}\{[ \t]*[^\s}/]")
_TEXT_OR_CLOSING_BRACE = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""+|\Z)|`[^`\n]*+`?'
    r"|'(?:[^'\\\n]|\\.)*+'?"
    r'|"(?:\$\{(?:[^{}\n]|\{[^{}\n]*+\})*+\}|[^"\\\n]|\\.)*+"?'
    r"|(?<=[^\s{;,/])(?<!->)(?P<brace>[ \t]*+\})",
    re.DOTALL,
)


def read(text: str, kinds: Sequence[str]) -> tuple[Raw, list[Raw]]:
    """The root, and each ERROR and node of these kinds in source order.

    The grammar misreads a class body that closes on its last member's line, unless a semicolon comes between. So the
    tree may be of a text with semicolons added: its lines are the file's, but not its offsets.
    """
    best: tuple[int, Raw, list[Raw]] | None = None
    for repaired in (True, False) if _ONE_LINE_BODY.search(text) else (False, True):
        root = root_of(_TEXT_OR_CLOSING_BRACE.sub(_with_semicolon, text) if repaired else text)
        found = find(root, [ERROR, *kinds])
        errors = sum(raw.kind() == ERROR for raw in found)
        if best is None or errors < best[0]:
            best = errors, root, found
        if not errors:
            break
    assert best is not None
    return best[1:]


def root_of(text: str) -> Raw:
    return SgRoot(text.encode(errors="replace").decode(), "kotlin").root()


def find(root: Raw, kinds: Sequence[str]) -> list[Raw]:
    return root.find_all(any=[{"kind": kind} for kind in kinds])


def named(raw: Raw | None) -> list[Raw]:
    """The named children, less comments."""
    return [child for child in raw.named_children() if child.kind() not in COMMENTS] if raw else []


def tokens(raw: Raw) -> list[Raw]:
    """All the children, less comments."""
    return [child for child in raw.children() if child.kind() not in COMMENTS]


def parts(raw: Raw) -> dict[str, Raw]:
    """The last child of each kind."""
    return {child.kind(): child for child in raw.children()}


def each(raw: Raw | None, kinds: Container[str]) -> list[Raw]:
    return [child for child in raw.named_children() if child.kind() in kinds] if raw else []


def after(raw: Raw, token: str) -> Raw | None:
    """The child that follows a token."""
    children = iter(tokens(raw))
    return next((next(children, None) for child in children if child.kind() == token), None)


def name_of(raw: Raw) -> str:
    return raw.text().strip("`")


def lines(raw: Raw) -> tuple[int, int]:
    span = raw.range()
    return span.start.line + 1, span.end.line + 1


def branch(kind: str, text: str, raw: Raw, expand: Callable[[Raw], Sequence[Node]]) -> Node:
    return Node(kind, text, *lines(raw), (), expand, raw)


def leaf(kind: str, text: str, raw: Raw, children: Sequence[Node] = ()) -> Node:
    return Node(kind, text, *lines(raw), children)


def _with_semicolon(match: re.Match[str]) -> str:
    return f";{match[0]}" if match["brace"] else match[0]
