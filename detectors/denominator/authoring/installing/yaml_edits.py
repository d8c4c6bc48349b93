"""Edits to YAML, made in its text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

import yaml

from denominator.authoring.installing.files import EditedFile
from denominator.evidence.formats.yaml_nodes import compose
from denominator.patterns import regex

_BREAK = regex("\r\n|[\r\n\x85\u2028\u2029]")


class YamlText:
    """A file whose last document is a mapping, or that is empty. Each edit outdates the nodes from before it."""

    def __init__(self, file: EditedFile) -> None:
        self.file = file
        self._read()

    def offset(self, mark: Any) -> int:
        return self._start(mark.line) + int(mark.column)

    def indent_unit(self) -> int:
        found = re.search(r"^[^\s#].*:\s*\n( +)[^\s#-]", self.file.text, re.MULTILINE)
        return len(found[1]) if found else 2

    def append(self, lines: Sequence[str], *, apart: bool = False) -> None:
        """Add keys to the top mapping. `apart` puts a blank line before them."""
        if self.top and self.top.flow_style:
            raise self.file.problem(self.offset(self.top.start_mark), "is written in braces, and cannot be added to")
        indent = " " * self.top.start_mark.column if self.top else ""
        place = self.offset(self.top.end_mark) if self.top else len(self.file.text)
        self.insert(place, [*([""] if apart and self.top else []), *(indent + line for line in lines)])

    def append_item(self, items: yaml.Node, lines: Sequence[str]) -> None:
        """Add to a block list. The first of `lines` starts with its dash."""
        line = self._line(items.value[0].start_mark.line)
        dash = re.match(r" *(?=-)", line)
        column = dash.end() if dash else items.start_mark.column
        self.insert(self._end(items.end_mark, column), [" " * column + line for line in lines])

    def insert(self, place: int, lines: Sequence[str]) -> None:
        is_mid_line = place and not self.file.text[:place].endswith("\n")
        self.splice(place, place, "\n" * bool(is_mid_line) + "".join(f"{line}\n" for line in lines))

    def splice(self, start: int, end: int, new: str = "") -> None:
        self.file.splice(start, end, new)
        self._read()

    def remove(self, parent: yaml.Node, position: int, heading: str | None = None) -> None:
        """Take out one key or item. Comments around it stay, but for a `heading` and the blank line above that."""
        starts = [each[0] if isinstance(each, tuple) else each for each in parent.value]
        mark = starts[position].start_mark
        following = starts[position + 1].start_mark if position + 1 < len(starts) else None
        if getattr(parent, "flow_style", False):
            end = self.offset(following) if following else self.offset(parent.end_mark) - 1
            self.splice(self.offset(mark), end)
            return
        first = mark.line
        column = len(self._line(first)) - len(self._line(first).lstrip())
        if first and self._line(first - 1).strip() == heading:
            first -= 2 if first > 1 and not self._line(first - 2).strip() else 1
        self.splice(self._start(first), self._end(following or parent.end_mark, column))

    def _end(self, following: Any, column: int) -> int:
        """Where the block before a mark ends, less the blank lines and outer comments that lead up to the mark."""
        line = following.line + (self.offset(following) >= len(self.file.text))
        while line and re.fullmatch(rf"\s*| {{0,{column}}}#.*\s*", self._line(line - 1)):
            line -= 1
        return self._start(line)

    def _start(self, line: int) -> int:
        return self._starts[line] if line < len(self._starts) else len(self.file.text)

    def _line(self, line: int) -> str:
        return self.file.text[self._start(line) : self._start(line + 1)]

    def _read(self) -> None:
        self._starts = [0, *(found.end() for found in _BREAK.finditer(self.file.text))]
        documents = compose(self.file.path, self.file.text)
        top: Any = documents[-1] if documents and documents[-1].value != "" else None
        if top and not isinstance(top, yaml.MappingNode):
            raise self.file.problem(self.offset(top.start_mark), "the file must hold keys and their values")
        self.top: Any = top


def entries(node: yaml.Node | None) -> list[tuple[str, yaml.Node]]:
    """A mapping's own keys and values, in order. Anything else has none."""
    return [(str(key.value), value) for key, value in node.value] if isinstance(node, yaml.MappingNode) else []


def child(node: yaml.Node | None, key: str) -> yaml.Node | None:
    return dict(entries(node)).get(key)


def items_of(node: yaml.Node | None) -> list[yaml.Node]:
    return list(node.value) if isinstance(node, yaml.SequenceNode) else []


def texts(node: yaml.Node | None) -> Iterator[str]:
    """Every key and value at or below a node."""
    if isinstance(node, yaml.ScalarNode):
        yield node.value
    for key, value in entries(node):
        yield key
        yield from texts(value)
    for item in items_of(node):
        yield from texts(item)
