"""Turns answers into the checks of a report: with excerpts, without secrets, and strict if asked."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from denominator import limits
from denominator.engine.calling import Answer
from denominator.errors import Unavailable
from denominator.evidence.formats.text import decode
from denominator.evidence.secrets import Redactor
from denominator.model import Check, Location, Status
from denominator.sdk.run import Run

_EXCERPT_LINES = 6
_EXCERPT_COLUMNS = 200


def finish(answers: Iterable[Answer], environ: Mapping[str, str], *, strict: bool) -> tuple[Check, ...]:
    redact, checks = Redactor(environ), []
    for answer in answers:
        check = answer.check
        locations = check.locations
        if check.status in (Status.FAIL, Status.WARN, Status.UNCHECKED):
            locations = tuple(replace(place, excerpt=redact(_excerpt(answer.run, place))) for place in locations)
        checks.append(
            replace(
                check,
                status=Status.FAIL if strict and check.status is Status.WARN else check.status,
                message=redact(check.message),
                detail=redact(check.detail),
                locations=locations,
            )
        )
    return tuple(checks)


def _excerpt(run: Run, place: Location) -> str:
    if place.excerpt or place.line is None or place.path == run.contract.path:
        return place.excerpt
    last = min(place.end_line or place.line, place.line + _EXCERPT_LINES - 1)
    lines = run.once(_lines, place.path)[place.line - 1 : last]
    return "\n".join(line if len(line) <= _EXCERPT_COLUMNS else f"{line[:_EXCERPT_COLUMNS]}…" for line in lines)


def _lines(run: Run, path: str) -> list[str]:
    try:
        return decode(run.after.read(path, limits.SOURCE_BYTES)).split("\n")
    except Unavailable:
        return []
