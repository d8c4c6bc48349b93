"""Plays both sides of one fixture through the same engine that judges real runs."""

from __future__ import annotations

from collections.abc import Sequence

from denominator.engine.proof.fixtures import Fixture
from denominator.engine.proof.memory import judge_unproven, memory_run
from denominator.engine.registry import Registry
from denominator.engine.selection import Selection
from denominator.errors import UsageError
from denominator.model import Check, Status

_ADVERSE = (Status.FAIL, Status.WARN, Status.UNCHECKED)


def try_fixture(fixture: Fixture, registry: Registry) -> str:
    """What is wrong, or an empty string when RED fails exactly as `case.yaml` says and GREEN passes."""
    try:
        code = fixture.case["code"]
        judges = [judge for detector in registry.detectors.values() for judge in detector.judges]
        siblings = [rule.code for judge in judges if code in (own.code for own in judge.rules) for rule in judge.rules]
        selection = Selection({code, *siblings, *fixture.case.get("with", ())})
        red, green = (play(fixture, side, registry, selection) for side in ("red", "green"))
    except UsageError as error:
        return f"the fixture is broken: {error.message}"
    except Exception as error:
        return f"the fixture could not be played: {type(error).__name__}: {error}"
    for side, answers in (("RED", red), ("GREEN", green)):
        for check, is_own in answers:
            if not is_own and check.status in _ADVERSE:
                return f"on its {side} fixture, {check.message}"
    if complaints := [check for check, _ in green if check.status in _ADVERSE]:
        return f"it does not pass its GREEN fixture: {complaints[0].message}"
    if gaps := sorted(_gaps(green, code) - _gaps(red, code)):
        return f"its GREEN fixture was not judged: {gaps[0]}"
    return _red_complaint(fixture, [check for check, _ in red if check.status in _ADVERSE])


def play(fixture: Fixture, side: str, registry: Registry, selection: Selection) -> list[tuple[Check, bool]]:
    """The checks on one side, each with whether a judge made it rather than the engine."""
    everything = fixture.case.get("all", False)
    run = memory_run(fixture.base, fixture.played(side), fixture.facts(side), registry, everything=everything)
    return [(answer.check, answer.is_own) for answer in judge_unproven(run, registry, selection)]


def _gaps(answers: Sequence[tuple[Check, bool]], code: str) -> set[str]:
    """The evidence that the rule's keyless judges lacked. A side that was skipped has not passed."""
    skipped = [check for check, is_own in answers if not is_own and check.status is Status.SKIPPED]
    return {check.message for check in skipped if check.code == code and check.key is None}


def _red_complaint(fixture: Fixture, findings: Sequence[Check]) -> str:
    case = fixture.case
    own = [check for check in findings if check.code == case["code"]]
    if not own:
        return "it passes its RED fixture"
    if others := [check for check in findings if check.code not in (case["code"], *case.get("also", ()))]:
        return f"its RED fixture also gives {others[0].code}: {others[0].message}"
    wanted = {"status": "fail"} | {key: case[key] for key in _particulars(own[0]) if key in case}
    for check in own:
        if wanted.items() <= _particulars(check).items():
            return ""
    key = next(key for key, value in wanted.items() if _particulars(own[0])[key] != value)
    return f"its RED fixture gives {key} {_particulars(own[0])[key]}, not {wanted[key]}: {own[0].message}"


def _particulars(check: Check) -> dict[str, object]:
    place = check.locations[0] if check.locations else None
    return {
        "status": check.status.value,
        "step": check.step,
        "expected": check.expected,
        "observed": check.observed,
        "path": place and place.path,
        "line": place and place.line,
    }
