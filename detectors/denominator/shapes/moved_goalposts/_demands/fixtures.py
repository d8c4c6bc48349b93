"""The values that fixtures give to one case of a test."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

from denominator.api import Kind, Modifier, Node, last_name
from denominator.shapes.moved_goalposts._demands import cases, terms
from denominator.shapes.moved_goalposts._demands.evaluator import Evaluator
from denominator.shapes.moved_goalposts._demands.loading import LoadedFile
from denominator.shapes.moved_goalposts._demands.scopes import Closure
from denominator.shapes.moved_goalposts._demands.terms import Expression, literal


class Unchosen(Exception):
    """A fixture has several values, and none has been chosen yet."""

    def __init__(self, name: str, values: Sequence[Expression]) -> None:
        self.name = name
        self.values = values


class CaseFixtures:
    """The fixtures that one case sees, nearest first. `row` has the values that its marks give."""

    def __init__(self, evaluator: Evaluator, offered: Sequence[Expression], row: dict[str, Expression]) -> None:
        self._evaluator = evaluator
        self._row = row
        self._made: dict[str, Expression] = {}
        self._known: dict[str, tuple[Closure, dict[str, Node]]] = {}
        for each in offered:
            if isinstance(each, Closure) and each.definition and Modifier.FIXTURE in each.definition.modifiers:
                mark = next(it for it in each.definition.decorators if last_name(it) == "fixture")
                options = {it.text: it.children[0] for it in mark.children[1:] if it.kind == Kind.KEYWORD}
                self._known.setdefault(options["name"].text if "name" in options else each.text, (each, options))
        self.automatic = [
            name
            for name, (_, options) in self._known.items()
            if "autouse" in options and options["autouse"].text != "false"
        ]

    def value(self, name: str) -> Expression:
        if name in self._made:
            return self._made[name]
        self._made[name] = self._row.get(name) or terms.name(name)
        if name in self._known:
            fixture, options = self._known[name]
            if "params" in options and name not in self._row:
                raise Unchosen(name, cases.of_values(self._evaluator.value(options["params"], fixture.space)))
            if name not in self._row or any(each.name == "request" for each in fixture.slots):
                if name in self._row:
                    self._evaluator.trace.stored[terms.part_of(terms.name("request"), literal("param"))] = self._row[
                        name
                    ]
                given = [Expression(Kind.KEYWORD, each.name, self.value(each.name)) for each in fixture.slots]
                self._made[name] = self._evaluator.apply(fixture, given)
        return self._made[name]


def offered_by(file: LoadedFile) -> list[Expression]:
    """What a file defines or imports that may be a fixture."""
    module = file.space.module
    if not module.testing.only_in_test_files:
        return []
    with contextlib.suppress(RecursionError):
        for each in module.imports:
            if each.name and "fixture" in each.module:
                file.space.get(each.alias)
    return list(file.space.values.values())
