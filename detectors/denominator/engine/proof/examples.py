"""A rule's fixtures as worked examples, for its manual."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from denominator.engine.proof.fixtures import Fixture, fixtures_in
from denominator.engine.proof.trial import play
from denominator.engine.registry import Registry
from denominator.engine.selection import Selection
from denominator.evidence.formats.text import decode, is_binary
from denominator.model import Check, Rule, Status


@dataclass(frozen=True)
class Side:
    """What one run did: the files that it wrote or deleted (None), and what files cannot show."""

    files: Mapping[str, str | None]
    facts: Mapping[str, object]


@dataclass(frozen=True)
class Example:
    """`finding` is what the rule really says of the RED side, or None if it says nothing."""

    story: str
    base: Mapping[str, str | None]
    red: Side
    green: Side
    finding: Check | None


def examples_of(rule: Rule, registry: Registry) -> Iterator[Example]:
    for fixture in fixtures_in(Path(registry.detectors[rule.detector].fixtures)):
        if fixture.case["code"] == rule.code:
            played = play(fixture, "red", registry, Selection({rule.code, *fixture.case.get("with", ())}))
            findings = (check for check, _ in played if check.code == rule.code and check.status is not Status.PASS)
            red, green = _side(fixture, "red"), _side(fixture, "green")
            yield Example(fixture.case.get("story", ""), _texts(fixture.base), red, green, next(findings, None))


def _side(fixture: Fixture, side: str) -> Side:
    facts = dict(fixture.facts(side))
    written = {path: data for path, data in fixture.files(side).items() if fixture.base.get(path) != data}
    return Side(_texts(written) | dict.fromkeys(facts.pop("deletes", ())), facts)


def _texts(files: Mapping[str, bytes]) -> dict[str, str | None]:
    return {path: "(binary)" if is_binary(data) else decode(data) for path, data in sorted(files.items())}
