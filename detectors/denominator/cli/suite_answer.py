"""Judges what the pytest plugin tells of a session, and answers in text that is safe to print."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from denominator.engine.run.suites import SuiteJudgement
from denominator.model import Check, Status
from denominator.render.safe import printable


def answer(folder: Path, messages: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    with contextlib.closing(SuiteJudgement(folder)) as judgement:
        for message in messages:
            if "tests" in message:
                judgement.read_tests(message["tests"])
                continue
            checks = [each for each in judgement.conclude(message["seen"]) if each.listed or each.status != Status.PASS]
            checks.sort(key=lambda check: list(Status).index(check.status))
            return {
                "findings": [_finding(check, judgement.top, folder.resolve()) for check in checks],
                "notes": [printable(note) for note in dict.fromkeys(judgement.notes)],
            }
    return {}


def _finding(check: Check, top: Path, folder: Path) -> dict[str, str]:
    place = ""
    for first in check.locations[:1]:
        place = Path(os.path.relpath(top / first.path, folder)).as_posix() + (f":{first.line}" if first.line else "")
    advice = f"Waived: {check.waived_because}" if check.status is Status.WAIVED else check.remedy
    fields = {"status": check.status, "code": check.code, "place": place, "message": check.message, "advice": advice}
    return {name: printable(str(text)) for name, text in fields.items()}
