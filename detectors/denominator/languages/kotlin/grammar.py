"""Parses Kotlin with ast-grep's grammar, and finds the way about its nodes."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from denominator.patterns import regex
from denominator.source.module import Unparsable
from denominator.source.syntax import Node

if TYPE_CHECKING:
    from ast_grep_py import Rule, SgNode

Raw: TypeAlias = "SgNode"

_COMMENTS = ("line_comment", "multiline_comment")

_HOLDERS = frozenset({"control_structure_body", "function_body", "lambda_literal", "class_body", "enum_class_body"})
_NOT_STATEMENTS = frozenset(
    {"label", "annotation", "file_annotation", "package_header", "import_list", "shebang_line", "lambda_parameters"}
)
_FIRST_CHILD = frozenset(
    {"parenthesized_expression", "as_expression", "nullable_type", "parenthesized_type", "variable_declaration"}
    | {"delegation_specifier", "explicit_delegation", "interpolated_expression", "when_condition", "guard_condition"}
)
_LAST_CHILD = frozenset({"annotated_lambda", "annotation", "type_projection", "receiver_type", "when_subject"})
WRAPPERS = _FIRST_CHILD | _LAST_CHILD | {"postfix_expression", "prefix_expression"}
_ONE_LINE_BODY = regex(r"(?:class|interface|object)\b[^{}\n]{0,300}\{[ \t]*[^\s}/]")
# The grammar takes the parentheses of `@Composable () -> Unit` for the annotation's arguments.
_MARKED_FUNCTION_TYPE = regex(r"([:(<=,>] ?)@[A-Z]\w*+(?= (?:\([^()\n]*+\) ?->|\([\w.]*+\(|\(\n))")
_QUOTED = (
    r'""".*?(?:"""+|\Z)|`[^`\n]*+`?'
    r"|'(?:[^'\\\n]|\\.)*+'?"
    r'|"(?:\$\{(?:[^{}\n]|\{[^{}\n]*+\})*+\}|[^"\\\n]|\\.)*+"?'
)
_TEXT_OR_COMMENT = regex(rf"//[^\r\n]*|/\*|{_QUOTED}", re.DOTALL)
_COMMENT_EDGE = regex(r"/\*|\*/")
_TEXT_OR_CLOSING_BRACE = regex(
    rf"//[^\n]*|/\*.*?(?:\*/|\Z)|{_QUOTED}|(?<=[^\s{{;,/])(?<!->)(?P<brace>[ \t]*+\}})", re.DOTALL
)


class Parsed(NamedTuple):
    root: Raw
    found: list[Raw]
    unread: list[tuple[int, int]]


def read(text: str, kinds: Sequence[str]) -> Parsed:
    """Parse a file, and find its nodes of these kinds in source order.

    The grammar misreads a class body that closes on its last member's line, unless a semicolon comes between. So the
    tree may be of a text with semicolons added: its lines are the file's, but not its offsets.
    """
    text = _MARKED_FUNCTION_TYPE.sub(lambda found: found[1].ljust(len(found[0])), text)
    doubtful = bool(_ONE_LINE_BODY.search(text))
    first = _read(_repaired(text) if doubtful else text, kinds)
    if not first.unread:
        return first
    return min(first, _read(text if doubtful else _repaired(text), kinds), key=lambda reading: len(reading.unread))


def root_of(text: str) -> Raw:
    """The parser is an extra, because it has no wheel for some platforms."""
    try:
        from ast_grep_py import SgRoot
    except ImportError:
        raise Unparsable("Kotlin's parser is not installed; add it with `pip install ast-grep-py`") from None
    return SgRoot(text, "kotlin").root()


def comment_spans(text: str) -> Iterator[tuple[int, int]]:
    """Found without the grammar, which drops some of the comments that follow a line with no semicolon."""
    end = 0
    while match := _TEXT_OR_COMMENT.search(text, end):
        end, depth = match.end(), int(match[0] == "/*")
        while depth:
            edge = _COMMENT_EDGE.search(text, end)
            end, depth = (edge.end(), depth + (1 if edge[0] == "/*" else -1)) if edge else (len(text), 0)
        if match[0].startswith("/"):
            yield match.start(), end


def named(raw: Raw | None) -> list[Raw]:
    """The named children, less comments."""
    return [child for child in raw.named_children() if child.kind() not in _COMMENTS] if raw else []


def tokens(raw: Raw) -> list[Raw]:
    """All the children, less comments."""
    return [child for child in raw.children() if child.kind() not in _COMMENTS]


def parts(raw: Raw) -> dict[str, Raw]:
    """The last child of each kind."""
    return {child.kind(): child for child in raw.children()}


def each(raw: Raw | None, kinds: Container[str]) -> list[Raw]:
    return [child for child in raw.named_children() if child.kind() in kinds] if raw else []


def after(raw: Raw, token: str) -> Raw | None:
    """The child that follows a token."""
    children = iter(raw.children())
    for child in children:
        if child.kind() == token:
            return next((each for each in children if each.kind() not in _COMMENTS), None)
    return None


def statements(raw: Raw) -> list[Raw]:
    inner = each(raw, ("statements",))
    if inner or (raw.kind() not in _HOLDERS and raw.kind() != "source_file"):
        return [child for holder in inner for child in named(holder) if child.kind() not in _NOT_STATEMENTS]
    return [child for child in named(raw) if child.kind() not in _NOT_STATEMENTS]


def trailing_lambda(raw: Raw) -> Raw | None:
    """The lambda that ends a call, or that is an operator's right side."""
    for kind in ("call_suffix", "annotated_lambda", "lambda_literal"):
        raw = next(iter(each(raw, (kind,))), raw)
    return raw if raw.kind() == "lambda_literal" else None


def title(raw: Raw) -> Raw | None:
    """The name that a declaration declares."""
    return next(iter(each(raw, ("simple_identifier", "type_identifier"))), None)


def wrapped(raw: Raw, kind: str) -> Raw | None:
    """What a node that leaves no trace holds."""
    if kind in _FIRST_CHILD:
        return next(iter(named(raw)), None)
    if kind == "postfix_expression" and tokens(raw)[-1].text() == "!!":
        return named(raw)[0]
    if kind == "prefix_expression" and tokens(raw)[0].kind() in ("annotation", "label"):
        return named(raw)[-1]
    return next(iter(named(raw)[-1:]), None) if kind in _LAST_CHILD else None


def name_of(raw: Raw) -> str:
    return raw.text().strip("`")


def lines(raw: Raw) -> tuple[int, int]:
    span = raw.range()
    return span.start.line + 1, span.end.line + 1


def branch(kind: str, text: str, raw: Raw, expand: Callable[[Raw], Sequence[Node]]) -> Node:
    span = raw.range()
    return Node(kind, text, span.start.line + 1, span.end.line + 1, (), expand, raw, span.start.column)


def leaf(kind: str, text: str, raw: Raw, children: Sequence[Node] = ()) -> Node:
    span = raw.range()
    return Node(kind, text, span.start.line + 1, span.end.line + 1, children, column=span.start.column)


def _read(text: str, kinds: Sequence[str]) -> Parsed:
    root = root_of(text.encode(errors="replace").decode())
    found, unread = [], set()
    rules: list[Rule] = [{"kind": kind} for kind in ("ERROR", *kinds)]
    # A token that the parser had to make up has no text.
    for raw in root.find_all(any=[*rules, {"regex": r"\A\z"}]):
        kind = raw.kind()
        if kind in kinds:
            found.append(raw)
        elif kind not in ("source_file", *_COMMENTS):
            unread.add(lines(raw))
    return Parsed(root, found, sorted(unread))


def _repaired(text: str) -> str:
    return _TEXT_OR_CLOSING_BRACE.sub(lambda match: f";{match[0]}" if match["brace"] else match[0], text)
