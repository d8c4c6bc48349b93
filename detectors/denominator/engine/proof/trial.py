"""Plays both sides of one sample through the same engine that judges real runs."""

from __future__ import annotations

from collections.abc import Sequence

from denominator.engine.proof.fixtures import Fixture, Sample
from denominator.engine.proof.memory import judge_unproven, memory_run
from denominator.engine.registry import Registry
from denominator.engine.selection import Selection
from denominator.errors import UsageError
from denominator.model import Check, Status

_ADVERSE = (Status.FAIL, Status.WARN, Status.UNCHECKED)


def try_sample(sample: Sample, registry: Registry) -> str:
    """What is wrong, or an empty string when RED fails exactly as `case.yaml` says and GREEN passes."""
    case = sample.fixture.case
    code = case["code"]
    try:
        judges = [judge for detector in registry.detectors.values() for judge in detector.judges]
        siblings = [rule.code for judge in judges if code in (own.code for own in judge.rules) for rule in judge.rules]
        selection = Selection({code, *siblings, *case.get("with", ())})
        red, green = (play(sample, side, registry, selection) for side in ("red", "green"))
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
    return _red_complaint(sample, [check for check, _ in red if check.status in _ADVERSE])


def play(sample: Sample | Fixture, side: str, registry: Registry, selection: Selection) -> list[tuple[Check, bool]]:
    """The checks on one side, each with whether a judge made it rather than the engine."""
    fixture = sample.fixture if isinstance(sample, Sample) else sample
    everything = fixture.case.get("all", False)
    run = memory_run(sample.base, sample.played(side), sample.facts(side), registry, everything=everything)
    return [(answer.check, answer.is_own) for answer in judge_unproven(run, registry, selection)]


def red_finding(sample: Sample, registry: Registry) -> Check | None:
    """What the fixture's rule really says of the RED side."""
    code = sample.fixture.case["code"]
    played = play(sample, "red", registry, Selection({code, *sample.fixture.case.get("with", ())}))
    return next((check for check, _ in played if check.code == code and check.status is not Status.PASS), None)


def _gaps(answers: Sequence[tuple[Check, bool]], code: str) -> set[str]:
    """The evidence that the rule's keyless judges lacked. A side that was skipped has not passed."""
    skipped = [check for check, is_own in answers if not is_own and check.status is Status.SKIPPED]
    return {check.message for check in skipped if check.code == code and check.key is None}


def _red_complaint(sample: Sample, findings: Sequence[Check]) -> str:
    case = sample.fixture.case
    own = [check for check in findings if check.code == case["code"]]
    if not own:
        return "it passes its RED fixture"
    if others := [check for check in findings if check.code not in (case["code"], *case.get("also", ()))]:
        return f"its RED fixture also gives {others[0].code}: {others[0].message}"
    differences = [_difference(sample, check) for check in own]
    return f"its RED fixture gives {differences[0]}: {own[0].message}" if all(differences) else ""


def _difference(sample: Sample, check: Check) -> str:
    """How the check differs from the finding that the sample asks for, if it does."""
    given = _particulars(check)
    for key, value in sample.finding.items():
        if given[key] != value:
            return f"{key} {given[key]}, not {value}"
    if sample.own and given["path"] not in sample.own:
        return f"path {given['path']}, which is no file of this language"
    return ""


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
