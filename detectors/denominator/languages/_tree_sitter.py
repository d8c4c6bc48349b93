"""What the front ends on tree-sitter grammars share: parsing, comments, and lowering a level at a time."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import tree_sitter

from denominator.patterns import regex
from denominator.source.module import Comment
from denominator.source.syntax import ABSENT, Kind, Node

Raw = tree_sitter.Node
Lowering = Callable[[Raw], Node]

_COMMENT_MARKS = regex(r"\A(?://[/!]?|/\*[*!]?|#)|\*+/\Z|(?<=\n)[ \t]*\*(?!/)")


class Grammar:
    """One language's parser. `load` returns the grammar's handle, and is called when the first file is met."""

    def __init__(self, load: Callable[[], object], comment_types: Sequence[str]) -> None:
        self._load = load
        self._comment_types = comment_types

    @cached_property
    def language(self) -> tree_sitter.Language:
        return tree_sitter.Language(self._load())

    def parse(self, text: str) -> Raw:
        return tree_sitter.Parser(self.language).parse(_encoded(text)).root_node

    def parse_at(self, text: str, row: int, column: int) -> Raw:
        """Parse a piece of a file, so that its nodes have the file's lines."""
        data = _encoded(text)
        whole = tree_sitter.Range((row, column), (row + text.count("\n") + 1, 0), 0, len(data))
        return tree_sitter.Parser(self.language, included_ranges=[whole]).parse(data).root_node

    def comments(self, text: str, root: Raw | None = None) -> list[Comment]:
        """The comments of a text. Pass its `root` if it is parsed already."""
        data, found = _encoded(text), []
        top = root or self.parse(text)
        position = characters = 0
        # Compiling a query costs more than reading most files, so look only where a comment could start.
        for mark in re.finditer(rb"//|/\*|#", data):
            raw = top.descendant_for_byte_range(mark.start(), mark.end()) if mark.start() >= position else None
            while raw is not None and raw.type not in self._comment_types and raw.start_byte == mark.start():
                raw = raw.parent
            if raw is None or raw.type not in self._comment_types:
                continue
            written = text_of(raw).rstrip("\r\n")
            start = characters + len(data[position : raw.start_byte].decode(errors="replace"))
            position, characters = raw.start_byte + len(_encoded(written)), start + len(written)
            own_line = not text[text.rfind("\n", 0, start) + 1 : start].strip()
            line = line_of(raw)
            content = _COMMENT_MARKS.sub("", written).strip()
            found.append(Comment(content, line, line + written.count("\n"), own_line, (start, characters)))
        return found


class Lowerer:
    """Lowers by a table from the grammar's node types to functions. A type that is not in it becomes OTHER."""

    def __init__(self, table: Mapping[str, Lowering]) -> None:
        self._table = table

    def __call__(self, raw: Raw | None) -> Node:
        if raw is None:
            return ABSENT
        lowering = self._table.get(raw.type)
        return lowering(raw) if lowering else branch(Kind.OTHER, raw.type, raw, self.parts)

    def parts(self, raw: Raw) -> list[Node]:
        """Each named child, lowered."""
        return [self(child) for child in named(raw)]

    def fields(self, *names: str) -> Callable[[Raw], list[Node]]:
        """An `expand` that gives these fields in order, with ABSENT for one that is missing."""
        return lambda raw: [self(raw.child_by_field_name(name)) for name in names]


def branch(kind: str, text: str, raw: Raw, expand: Callable[[Raw], Sequence[Node]]) -> Node:
    """A node whose children are lowered when they are first asked for."""
    row, column = raw.start_point
    return Node(kind, text, row + 1, raw.end_point[0] + 1, (), expand, raw, column)


def leaf(kind: str, text: str, raw: Raw, children: Sequence[Node] = ()) -> Node:
    row, column = raw.start_point
    return Node(kind, text, row + 1, raw.end_point[0] + 1, children, None, None, column)


def named(raw: Raw) -> list[Raw]:
    """The named children, less comments."""
    return [child for child in raw.named_children if "comment" not in child.type]


def text_of(raw: Raw | None) -> str:
    return (raw.text or b"").decode(errors="replace") if raw is not None else ""


def lazily(kind: str, expand: Callable[[Raw], Sequence[Node]], text: str = "") -> Lowering:
    return lambda raw: branch(kind, text, raw, expand)


def verbatim(kind: str) -> Lowering:
    return lambda raw: leaf(kind, text_of(raw), raw)


def field_text(raw: Raw, name: str) -> str:
    return text_of(raw.child_by_field_name(name))


def child_of_type(raw: Raw, wanted: str) -> Raw | None:
    return next((child for child in raw.children if child.type == wanted), None)


def line_of(raw: Raw) -> int:
    return raw.start_point[0] + 1


def unread_lines(root: Raw, is_harmless: Callable[[Raw], bool] = lambda _: False) -> list[tuple[int, int]]:
    """The first and last line of each stretch that the grammar could not read, outside the harmless nodes."""
    found = set()
    pending = [root] if root.has_error else []
    while pending:
        raw = pending.pop()
        if raw.is_error or raw.is_missing:
            found.add((line_of(raw), raw.end_point[0] + 1))
        elif not is_harmless(raw):
            pending += [child for child in raw.children if child.has_error]
    return sorted(found)


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")
