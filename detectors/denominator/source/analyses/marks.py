"""`STUB: reason` comments, each with the definition that it announces."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from denominator.patterns import regex
from denominator.source.analysis import Analysis
from denominator.source.flow.functions import top_level
from denominator.source.module import Comment, Definition, Module
from denominator.source.roles import is_production_path
from denominator.source.syntax import last_name

_MARK = regex(r"^[\W_]*STUB:[ \t]*(\S.*)", re.MULTILINE)


class StubMark(NamedTuple):
    """`line` and `end_line` are the definition's."""

    qualified: str
    line: int
    end_line: int
    reason: str


def _find(module: Module) -> Iterator[StubMark]:
    if "STUB:" not in module.text or not is_production_path(module.path):
        return
    lines = module.lines
    prose = {number for number, text in enumerate(lines, 1) if not text.strip()}
    prose.update(n for each in module.comments if each.own_line for n in range(each.line, each.end_line + 1))
    marks = [
        (_subject(module, comment, lines, prose), mark)
        for comment in module.comments
        if (mark := _MARK.search(comment.text))
    ]
    marks += [(each, mark) for each in module.definitions if (mark := _MARK.search(each.doc))]
    for definition, mark in dict(reversed(marks)).items():
        if definition:
            yield StubMark(definition.qualified, definition.line, definition.end_line, mark[1].strip())


STUB_MARKS = Analysis(StubMark, _find)
"""The definitions of production code that a `STUB:` comment or doc string marks."""


def _subject(module: Module, comment: Comment, lines: list[str], prose: set[int]) -> Definition | None:
    """The definition that a comment stands above, else the innermost one that it is in."""

    def indent(line: int) -> int:
        return len(lines[line - 1]) - len(lines[line - 1].lstrip())

    above = below = comment.line
    while above in prose:
        above -= 1
    while below in prose:
        below += 1
    for definition in module.definitions:
        if definition.first_line == below and indent(comment.line) <= indent(below):
            return definition
    for definition in reversed(module.definitions):
        # Where indentation makes blocks, a comment after the last statement is still inside.
        trails = above == definition.end_line and indent(comment.line) > indent(definition.line)
        if trails or definition.first_line <= comment.line <= definition.end_line:
            return definition
    return _statement_at(module, below if comment.own_line else comment.line)


def _statement_at(module: Module, line: int) -> Definition | None:
    """A top-level statement, such as a route with its handler or a table of data, as if it were a definition."""
    for each in module.body.children:
        if each.line <= line <= each.end_line and each.children:
            handlers = (inner.qualified for inner in top_level(module).inner.values() if inner.holder is each)
            name = next(handlers, "") or last_name(each.children[0]) or "this code"
            return Definition(name, name, False, None, each.line, each.line, each.end_line, each)
    return None
