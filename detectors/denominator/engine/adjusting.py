"""Applies `exclude` and `severity` to answers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from denominator.contract.settings import SETTINGS_FILE, GateSettings
from denominator.engine.calling import Answer
from denominator.engine.selection import Call
from denominator.model import Status, counted, shortlist
from denominator.plugin.detector import JudgeScope

_CHANGES = {("warn", Status.FAIL): Status.WARN, ("fail", Status.WARN): Status.FAIL}


def is_passed_over(call: Call, answer: Answer) -> bool:
    """A source rule's word on a file out of scope, which a rule that starts from the changes still sees."""
    check = answer.check
    if call.judge.scope is not JudgeScope.RUN or not check.locations:
        return False
    reads_source = any(rule.code == check.code and rule.languages for rule in call.judge.rules)
    return reads_source and all(answer.run.source.why_passed_over(place.path) for place in check.locations)


def with_severity(answers: Iterable[Answer], settings: GateSettings) -> Iterator[Answer]:
    """What could not be checked stays so."""
    for answer in answers:
        if status := _CHANGES.get((settings.level(answer.check.code) or "", answer.check.status)):
            yield replace(answer, check=replace(answer.check, status=status), is_softened=status is Status.WARN)
        else:
            yield answer


def severity_notes(answers: Sequence[Answer], settings: GateSettings) -> Iterator[str]:
    if softened := [answer.check.code for answer in answers if answer.is_softened]:
        codes = shortlist(dict.fromkeys(softened))
        yield f"{SETTINGS_FILE} softened {counted(len(softened), 'failure')} to a warning: {codes}."
    if settings.off:
        names = shortlist(name for name, level in settings.severity.items() if level == "off")
        yield f"{SETTINGS_FILE} turns off {counted(len(settings.off), 'rule')}: {names}."
