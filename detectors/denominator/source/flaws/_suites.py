"""Flaws in how a file's tests stand to each other."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.source.flaws._model import Flaw, FlawKind, is_alike
from denominator.source.module import Definition, Modifier, Module


def flaws_of_suites(module: Module) -> Iterator[Flaw]:
    for each in module.definitions:
        if Modifier.FOCUSED in each.modifiers and not (each.owner and Modifier.FOCUSED in each.owner.modifiers):
            detail = "is focused, so the tests beside it do not run"
            yield Flaw(FlawKind.FOCUSED, each.line, detail, True, each.qualified, (each.line,))
    # Elsewhere a repeated name is a compile error, or both tests run.
    if module.language == "python":
        yield from _shadowed(module)


def _shadowed(module: Module) -> Iterator[Flaw]:
    latest: dict[tuple[Definition | None, str], Definition] = {}
    for later in module.definitions:
        if Modifier.CONDITIONAL in later.modifiers:
            continue
        earlier = latest.get((later.owner, later.name))
        latest[later.owner, later.name] = later
        if earlier and _holds_tests(earlier, module) and earlier.name not in [base.text for base in later.bases]:
            is_twin = is_alike(earlier.body, later.body) and not earlier.decorators
            detail = f"never runs: line {later.line} defines the name again"
            yield Flaw(
                FlawKind.SHADOWED, earlier.line, detail, not is_twin, earlier.qualified, (earlier.line, later.line)
            )


def _holds_tests(definition: Definition, module: Module) -> bool:
    members = [each for each in module.members(definition) if each.owner is definition]
    return any(Modifier.TEST in each.modifiers for each in (definition, *members))
