"""The calls by which a test puts something else in place of the project's code."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from denominator.api import Kind, names, toolchains, vocabulary
from denominator.shapes.moved_goalposts._demands.terms import NOTHING, Expression, entries_of, keywords_of


class Patch(NamedTuple):
    """`name` of `owner` is replaced. With no `name`, `owner` is a whole module as it is imported from `place`."""

    name: str
    owner: Expression
    place: tuple[str, int] = ("", 0)


_SETTERS = vocabulary("setattr patch object stub replace replaceProperty defineProperty method set")
_SPIES = vocabulary("spyOn spy")
_CANNING = vocabulary("returnValue callFake resolveTo")
_MODULE_MOCKS = vocabulary("mock doMock unstable_mockModule module setMock")
_MOCKERS = vocabulary("mock mocker sinon monkeypatch mp patch Object Reflect t sandbox MonkeyPatch context")
_MOCKERS |= toolchains.listed(lambda tool: tool.mock_object)


def patches_of(called: Expression) -> Iterator[Patch]:
    """What this call replaces."""
    function, given, callee = called.called, called.arguments, called.parts[0]
    first = given[0] if given else NOTHING
    if function.startswith(("mockReturn", "mockResolved", "mockRejected", "mockImpl")) or function in _CANNING:
        spy = next((each for each in callee.inside if each.called in _SPIES and len(each.arguments) > 1), None)
        if spy and spy.arguments[1].kind == Kind.STRING:
            yield Patch(spy.arguments[1].text, spy.arguments[0])
    elif callee.kind == Kind.MEMBER and _MOCKERS.isdisjoint(names(callee)[:-1]):
        return
    elif function in _MODULE_MOCKS and first.kind == Kind.STRING:
        made = given[1].parts[-1] if given[1:] and given[1].parts and given[1].kind == Kind.LAMBDA else NOTHING
        replaced = [each.parts[0].text for each in made.parts if each.kind == Kind.PAIR]
        if not (given[1:] and entries_of(given[1])):
            yield from (Patch(each, first) for each in replaced or [""])
    elif function == "setitem" and len(given) > 1 and given[1].kind == Kind.STRING:
        yield Patch("", given[1]) if first.text == "modules" else Patch(first.text, first)
    elif function == "dict" and first.home:
        yield Patch(first.text, first)
    elif function == "multiple":
        yield from (Patch(each, first) for each in keywords_of(called.parts))
    elif (function in _SETTERS or function == "dict") and "wraps" not in keywords_of(called.parts):
        if first.kind == Kind.STRING and "." in first.text:
            owner, _, last = first.text.rpartition(".")
            yield Patch(last, Expression(Kind.STRING, owner))
        elif len(given) > 1 and given[1].kind == Kind.STRING and (function != "method" or given[2:]):
            yield Patch(given[1].text, first)
