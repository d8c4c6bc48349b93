"""Turns answers into the checks of a report: with excerpts, without secrets, and strict if asked."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache

from denominator import limits
from denominator.engine.calling import Answer
from denominator.engine.rebasing import rebased
from denominator.errors import Unavailable
from denominator.evidence.formats.text import decode
from denominator.evidence.secrets import Redactor
from denominator.model import Check, Location, Matrix, Remedy, Status
from denominator.plugin.run import Run

_EXCERPT_LINES = 6
_EXCERPT_COLUMNS = 200


def finish(
    answers: Iterable[Answer], environ: Mapping[str, str], *, strict: bool, from_top: bool = False
) -> tuple[Check, ...]:
    # Findings repeat their remedies and paths.
    redact, checks = cache(Redactor(environ)), []
    for answer in answers:
        check = answer.check
        locations = check.locations
        if check.status in (Status.FAIL, Status.WARN, Status.UNCHECKED):
            locations = tuple(replace(place, excerpt=_excerpt(answer.run, place, redact)) for place in locations)
        status = Status.FAIL if strict and check.status is Status.WARN else check.status
        check = replace(check, status=status, locations=locations)
        checks.append(_redacted(rebased(check, answer.run) if from_top else check, redact))
    return tuple(checks)


def _redacted(check: Check, redact: Callable[[str], str]) -> Check:
    return replace(
        check,
        message=redact(check.message),
        remedy=Remedy.of(check.remedy).changed(redact),
        detail=redact(check.detail),
        waived_because=redact(check.waived_because),
        missing=tuple(map(redact, check.missing)),
        locations=tuple(
            replace(place, path=redact(place.path), note=redact(place.note), excerpt=redact(place.excerpt))
            for place in check.locations
        ),
        criteria=tuple(
            replace(each, text=redact(each.text), lapse=redact(each.lapse), evidence=tuple(map(redact, each.evidence)))
            for each in check.criteria
        ),
        matrix=check.matrix and _redacted_matrix(check.matrix, redact),
    )


def _redacted_matrix(matrix: Matrix, redact: Callable[[str], str]) -> Matrix:
    masked = {member: safe for _, members in matrix.axes for member in members if (safe := redact(member)) != member}
    if not masked:
        return matrix

    def shown(members: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(masked.get(member, member) for member in members)

    return Matrix(tuple((name, shown(members)) for name, members in matrix.axes), tuple(map(shown, matrix.holes)))


def _excerpt(run: Run, place: Location, redact: Callable[[str], str]) -> str:
    if place.excerpt or place.line is None or place.path == run.contract.path:
        return place.excerpt
    last = min(place.end_line or place.line, place.line + _EXCERPT_LINES - 1)
    # Secrets go first, since a shortened line could keep half of one.
    lines = redact("\n".join(run.once(_lines, place.path)[place.line - 1 : last])).split("\n")
    return "\n".join(line if len(line) <= _EXCERPT_COLUMNS else f"{line[:_EXCERPT_COLUMNS]}…" for line in lines)


def _lines(run: Run, path: str) -> list[str]:
    try:
        return decode(run.after.read(path, limits.SOURCE_BYTES)).split("\n")
    except Unavailable:
        return []
