"""Recognises the calls that declare tests and suites: Jest, Vitest, Mocha, Jasmine, node:test, Playwright, Deno."""

from __future__ import annotations

from typing import NamedTuple

from denominator.languages._tree_sitter import Raw
from denominator.languages.javascript.shapes import (
    FUNCTION_VALUES,
    STRINGS,
    arguments,
    chain,
    entry,
    part,
    spelling,
)
from denominator.patterns import regex
from denominator.source.module import Modifier
from denominator.source.roles import is_test_path

_TESTS = frozenset({"it", "test", "specify", "xit", "xtest", "xspecify", "fit"})
_SUITES = frozenset({"describe", "suite", "context", "xdescribe", "xcontext", "fdescribe"})
_BUILT_IN = _TESTS | _SUITES | {"Deno"}
_SKIPS = frozenset({"skip", "todo", "fixme", "ignore", "xit", "xtest", "xspecify", "xdescribe", "xcontext"})
_FOCUSES = frozenset({"only", "fit", "fdescribe"})
_CURRIED = frozenset({"each", "for", "skipIf", "runIf", "todoIf", "if", "prop"})
_MANNERS = frozenset({"concurrent", "sequential", "serial", "parallel", "shuffle", "failing", "fails", "fail"})
_QUALIFIERS = _SKIPS | _FOCUSES | _CURRIED | _MANNERS | {"describe", "suite", "it"}
_RUNNER = regex(
    r"""(?:from |require\()["'](?:vitest|@jest/globals|mocha|(?:node|bun):test|@playwright/test|ava|tape?|uvu"""
    r"""|[^"'\n]*testing/bdd[.ts]*)["']|Deno\.test|import\.meta\.vitest"""
)
_EXTENDED = regex(r"const (\w+Test) = (?:test|base|it)\.extend\b")
_OWN_FUNCTION = regex(r"function (it|test|context|suite|fit)\(")
_IDLE_RUNNER = regex(r"const (it|test|describe) = \([^()]*\) => (?:\{\s*\}|undefined|null)")
# One that calls its callback and drops the result, so that only a throw fails the test, as under any runner.
_OWN_RUNNER = regex(r"function (it|test)\(\w+, (\w+)\) \{[^{}]{0,200}try \{\s*(?:await )?\2\(\)")


class Declared(NamedTuple):
    """`callback` is what the runner is given to call, which need not be written in place."""

    title: str
    callback: Raw | None
    modifiers: frozenset[str]


def runner_names(path: str, text: str) -> frozenset[str]:
    """The names that declare tests in this file."""
    if not is_test_path(path) and ".cy." not in path and not _RUNNER.search(text):
        return frozenset()
    extended = _EXTENDED.findall(text) if ".extend" in text else ()
    own = set(_OWN_FUNCTION.findall(text))
    own.update(_IDLE_RUNNER.findall(text))
    if own:
        own -= {name for name, _ in _OWN_RUNNER.findall(text)}
    return _BUILT_IN.difference(own).union(extended)


def declared(call: Raw, runners: frozenset[str]) -> Declared | None:
    callee = part(call, "function")
    names = _either(callee) if callee is not None and callee.type == "ternary_expression" else chain(callee)
    names[0] = names[0] if names[0] in _BUILT_IN or names[0] not in runners else "test"
    if callee is None or names[0] not in runners:
        return None
    names = names[1:] if names[:2] == ["Deno", "test"] else names
    given = arguments(call)
    if names[0] == "Deno" or not given or not _QUALIFIERS.issuperset(names[1:]):
        return None
    if names[-1] in _CURRIED and callee.type != "call_expression":
        return None
    title, callback = _title_and_callback(given)
    if title is None:
        return None
    options = [each for each in given if each.type == "object"]
    switched = {*names, *[key for key in ("skip", "todo", "ignore", "only") if _is_set(options, key)]}
    modifiers = {Modifier.SUITE if switched & _SUITES else Modifier.TEST}
    if switched & _SKIPS or callback is None:
        modifiers.add(Modifier.SKIPPED)
    if switched & _FOCUSES:
        modifiers.add(Modifier.FOCUSED)
    return Declared(" ".join(spelling(title).split()), callback, frozenset(modifiers))


def _either(choice: Raw) -> list[str]:
    """The names of `(ready ? it : it.skip)`: those of the side that runs."""
    sides = [chain(part(choice, field)) for field in ("consequence", "alternative")]
    return next((names for names in sides if _SKIPS.isdisjoint(names)), sides[0])


def _title_and_callback(given: list[Raw]) -> tuple[Raw | None, Raw | None]:
    first, *rest = given
    written = next((each for each in rest if each.type in FUNCTION_VALUES), None)
    if first.type == "object":
        return entry(first, "name"), written or entry(first, "fn")
    if first.type in FUNCTION_VALUES:
        return first.child_by_field_name("name"), first
    if written is not None:
        return first, written
    passed = [each for each in rest if each.type in ("identifier", "member_expression", "call_expression")]
    is_declaration = first.type in STRINGS and (passed or all(each.type == "object" for each in rest))
    return (first, next(iter(passed), None)) if is_declaration else (None, None)


def _is_set(options: list[Raw], key: str) -> bool:
    """Whether an option is on whatever happens: `true`, or a reason."""
    values = [entry(each, key) for each in options]
    return any(
        each is not None and (each.type == "true" or (each.type in STRINGS and spelling(each))) for each in values
    )
