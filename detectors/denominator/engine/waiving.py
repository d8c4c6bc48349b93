"""Applies waivers to answers, and finds the waivers that cover nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from denominator.engine.calling import Answer, ask
from denominator.engine.selection import Call
from denominator.model import Check, Status
from denominator.plugin.detector import JudgeScope
from denominator.plugin.run import Run
from denominator.plugin.waivers import Waiver, waivers_of

_ANYWHERE = ("", 0)


class Waivers:
    """The waivers of all the runs, each with the run whose root its paths start from."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self._trust_edits = runs[0].evidence.trust_edits
        self._honoured = [
            (waiver, run)
            for run in runs
            for waiver in run.once(waivers_of)
            if waiver.reason and (self._trust_edits or not waiver.is_new) and (waiver.lines or not run.skip())
        ]
        self._used: set[Waiver] = set()
        self._by_line: dict[tuple[str, int], list[int]] = {}
        for number, (waiver, owner) in enumerate(self._honoured):
            path = owner.root.to_top(waiver.location.path)
            lines = range(waiver.lines[0], waiver.lines[-1] + 1) if waiver.lines else ()
            for spot in [(path, line) for line in lines] or [_ANYWHERE]:
                self._by_line.setdefault(spot, []).append(number)

    def apply(self, answers: Sequence[Answer]) -> list[Answer]:
        settled = [self._apply(answer) for answer in answers]
        # A waived flaw in a file also excuses the count that the file fell out of.
        excused = {
            (*_count(answer.check), answer.check.locations[0].path): answer.check.waived_because
            for answer in settled
            if answer.check.status is Status.WAIVED and answer.check.locations
        }
        for position, answer in enumerate(settled if excused else ()):
            reasons = [excused.get((*_count(answer.check), path), "") for path in answer.check.missing]
            if answer.check.status is Status.FAIL and reasons and all(reasons):
                settled[position] = _waived(answer, reasons[0])
        return settled

    def _apply(self, answer: Answer) -> Answer:
        check = answer.check
        if check.status not in (Status.FAIL, Status.WARN) and not (check.status is Status.UNCHECKED and answer.is_own):
            return answer
        covering = [(waiver, owner) for waiver, owner in self._near(answer) if _covers(waiver, owner, answer)]
        self._used.update(waiver for waiver, _ in covering)
        # Waivers for paths add up: a check on several files is waived once each of them is.
        is_whole = any(waiver.paths is None for waiver, _ in covering) or all(
            any(_names_path(*pair, answer.run, path) for pair in covering) for path in _subjects(answer)
        )
        reason = "; ".join(dict.fromkeys(waiver.reason for waiver, _ in covering)) if is_whole else ""
        if not reason and self._trust_edits and answer.is_about_edit and check.status is not Status.UNCHECKED:
            reason = "--trust-edits"
        return _waived(answer, reason) if reason else answer

    def _near(self, answer: Answer) -> list[tuple[Waiver, Run]]:
        """The contracts' waivers, and the comments on the lines of the answer's first place."""
        numbers = set(self._by_line.get(_ANYWHERE, ()))
        place = next((each for each in answer.check.locations if each.path != answer.run.contract.path), None)
        if place and place.line is not None:
            path = answer.run.root.to_top(place.path)
            for line in range(place.line, (place.end_line or place.line) + 1):
                numbers.update(self._by_line.get((path, line), ()))
        return [self._honoured[number] for number in sorted(numbers)]

    def idle(self, calls: Sequence[Call], left_out: Sequence[str]) -> Iterator[tuple[Waiver, Run]]:
        """Waivers that matched nothing, though their rules were in use. `left_out` are the codes that were not."""
        # One comment is seen once through each contract's root.
        seen = {_spot(waiver, owner) for waiver, owner in self._honoured if waiver in self._used and waiver.lines}
        for waiver, owner in self._honoured:
            if waiver in self._used or _spot(waiver, owner) in seen or any(map(waiver.names, left_out)):
                continue
            if any(step.id == waiver.step and owner.skip(step) for step in owner.contract.steps):
                continue
            if waiver.lines:
                seen.add(_spot(waiver, owner))
            if not _covers_old_code(waiver, owner, calls):
                yield waiver, owner


def _covers(waiver: Waiver, owner: Run, answer: Answer) -> bool:
    check, run = answer.check, answer.run
    if not waiver.names(check.code) or waiver.step not in (None, check.step):
        return False
    places = [place for place in check.locations if place.path != run.contract.path]
    if waiver.lines is not None:
        return any(
            run.root.to_top(place.path) == owner.root.to_top(waiver.location.path)
            and place.line is not None
            and place.line <= waiver.lines[-1]
            and waiver.lines[0] <= (place.end_line or place.line)
            for place in places[:1]
        )
    if check.contract is not None and run is not owner:
        return False
    if waiver.paths is None:
        return check.status is not Status.UNCHECKED
    return any(_names_path(waiver, owner, run, path) for path in _subjects(answer))


def _subjects(answer: Answer) -> Sequence[str]:
    """The files that a check is about. One that points into source is about its first place alone."""
    check = answer.check
    places = [place for place in check.locations if place.path != answer.run.contract.path] or check.locations
    if check.unit and places and not places[0].line:  # What is missing lies inside these files.
        return [place.path for place in places]
    return check.missing or [place.path for place in (places[:1] if places and places[0].line else places)]


def _names_path(waiver: Waiver, owner: Run, run: Run, path: str) -> bool:
    return waiver.paths is not None and waiver.paths.matches(owner.root.from_top(run.root.to_top(path)))


def _count(check: Check) -> tuple[object, ...]:
    return check.contract, check.step, check.key, check.expected, check.observed


def _waived(answer: Answer, reason: str) -> Answer:
    return replace(answer, check=replace(answer.check, status=Status.WAIVED, waived_because=reason))


def _covers_old_code(waiver: Waiver, owner: Run, calls: Sequence[Call]) -> bool:
    """A waiver for code that this run left alone is not idle if that code would need it as new code."""
    judges = [
        call.judge
        for call in calls
        if call.judge.scope is JudgeScope.RUN and any(waiver.names(rule.code) for rule in call.judge.rules)
    ]
    if not judges or waiver.step or not (waiver.lines or waiver.paths):
        return False
    anew = owner.as_if_added(owner.after.select(waiver.paths) if waiver.paths else [waiver.location.path])
    answers = (answer for judge in judges for answer in ask(Call(judge, anew)))
    return any(answer.check.status is not Status.PASS and _covers(waiver, owner, answer) for answer in answers)


def _spot(waiver: Waiver, owner: Run) -> tuple[str, int | None]:
    return owner.root.to_top(waiver.location.path), waiver.location.line
