"""Turns the flaws of tests into checks, alike for every detector that reports some."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from denominator.model import Check, Location, Rule
from denominator.source.analyses.flaws import TEST_FLAWS
from denominator.source.flaws import Flaw, FlawKind
from denominator.source.index import SourceIndex

# In old code the other kinds are often a choice that somebody made knowingly.
_NEVER_MEANT = (FlawKind.MISSPELT, FlawKind.SHADOWED, FlawKind.FOCUSED, FlawKind.UNREACHABLE)


def flaw_checks(source: SourceIndex, rules: Mapping[str, Rule]) -> Iterator[Check]:
    """A check for each flaw in a judged test whose `FlawKind` is among the keys."""
    for path, flaw in source.each(TEST_FLAWS):
        if flaw.kind not in rules:
            continue
        is_new = _is_new(source, path, flaw)
        if is_new or source.is_judged(path, flaw.owners[0]):
            rule = rules[flaw.kind]
            is_audited = flaw.kind in _NEVER_MEANT and not any(source.is_new(path, line) for line in flaw.owners)
            report = rule.failed if flaw.is_certain and (is_new or is_audited) else rule.warned
            yield report(f"{flaw.test} {flaw.detail}", locations=[Location(path, flaw.line)])


def _is_new(source: SourceIndex, path: str, flaw: Flaw) -> bool:
    """Editing a test does not make its old flaw the run's. A new name alone can shadow or focus one."""
    if not source.is_changed(path):
        return False
    if any((old.kind, old.test) == (flaw.kind, flaw.test) for old in source.facts_before(TEST_FLAWS, path)):
        return False
    return flaw.kind in (FlawKind.SHADOWED, FlawKind.FOCUSED) or any(source.is_new(path, line) for line in flaw.owners)
