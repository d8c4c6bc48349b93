"""Calls one judge. Whatever goes wrong inside it becomes a check, and never a pass."""

from __future__ import annotations

import contextlib
import os
import sys
from dataclasses import replace

from denominator.engine.selection import Call
from denominator.errors import MissingFile, Unavailable, UsageError
from denominator.model import Check, Location, Remedy, Status
from denominator.plugin.detector import JudgeScope
from denominator.plugin.run import Run
from denominator.values import immutable


@immutable
class Answer:
    """A check, and the run whose root its paths start from. `is_own` is False when the judge did not make it."""

    check: Check
    run: Run
    is_own: bool = True
    is_about_edit: bool = False
    is_softened: bool = False


def ask(call: Call) -> list[Answer]:
    answers, first_rule = [], call.judge.rules[0]
    try:
        # A stray print must not end up inside a JSON report.
        with contextlib.redirect_stdout(sys.stderr):
            if not call.judge.has_work(call.run):
                return []
            for check in call.judge.function(*([call.run, call.step] if call.step else [call.run])):
                if not isinstance(check, Check) or all(check.code != rule.code for rule in call.judge.rules):
                    raise TypeError(f"it returned {check!r}, which is no check of a rule that it declared")
                answers.append(placed(call, check))
    except Unavailable as error:
        status = Status.FAIL if isinstance(error, MissingFile) else Status.UNCHECKED
        places = [Location(error.path)] if error.path else []
        check = first_rule.check(status, error.message, remedy=error.remedy, locations=places)
        if not call.judge.key:
            check = replace(check, status=Status.SKIPPED, message=f"the changes were not judged, since {error.message}")
        answers.append(placed(call, check, is_own=False))
    except UsageError:
        raise
    except MemoryError:
        message = f"there was not enough memory to check {first_rule.code}"
        remedy = Remedy("Split the largest file that the check reads.", for_person="Or give `detect` more memory.")
        answers.append(placed(call, first_rule.unchecked(message, remedy=remedy), is_own=False))
    except (Exception, SystemExit) as error:
        import traceback

        frame = traceback.extract_tb(error.__traceback__)[-1]
        message = (
            f"the detector {first_rule.detector} crashed: {type(error).__name__}: {error} "
            f"({os.path.basename(frame.filename)}, line {frame.lineno})"
        )
        way_out = f"Report it to the detector's maintainers. `--ignore {first_rule.code}` goes on without it."
        remedy = Remedy(for_person=way_out)
        answers.append(placed(call, first_rule.unchecked(message, remedy=remedy), is_own=False))
    return answers


def placed(call: Call, check: Check, *, is_own: bool = True) -> Answer:
    """The check with its step, key and contract. One that points at no line also points at its key's."""
    if call.judge.scope is JudgeScope.RUN:
        return Answer(check, call.run, is_own, call.judge.guards_edits)
    contract, key = call.run.contract, call.judge.key
    locations = check.locations
    if not any(place.line or place.path == contract.path for place in locations):
        locations = (*locations, (call.step or contract).location(key))
    step = call.step.id if call.step else check.step
    if declared := (call.step or contract).keys.get(key or ""):
        check = replace(check, leads=declared.leads, is_limit=declared.is_limit)
    name = call.run.root.to_top(contract.path)
    return Answer(
        replace(check, step=step, key=key, contract=name, locations=locations),
        call.run,
        is_own,
        call.judge.guards_edits,
    )
