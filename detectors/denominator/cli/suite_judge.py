"""The process that judges beside `pytest --detect`, so that the suite neither imports the rules nor waits for them.

It reads lines of JSON: `{"tests": …}` once they are collected, then `{"seen": …}`. It answers with one.
"""

from __future__ import annotations

import contextlib
import gc
import json
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from denominator.file_names import restart_if_names_are_ascii

if TYPE_CHECKING:
    from denominator.model import Check

_ALLOCATIONS_BETWEEN_COLLECTIONS = 500_000


def main(folder: Path) -> None:
    # A test may wait for all of pytest's children, or count them. pytest waits for this exit, so the imports follow it.
    if hasattr(os, "fork") and os.fork():
        os._exit(0)
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    # pytest reads until this pipe closes. Whatever a plugin prints goes with the errors.
    pipe = os.dup(1)
    os.dup2(2, 1)
    text = json.dumps(_answer(folder, map(json.loads, sys.stdin.buffer)))
    with open(pipe, "w", encoding="ascii") as stream:
        print(text, file=stream)
    # Where there is no fork, pytest waits for this process to end, and a last collection would be most of the wait.
    gc.freeze()


def _answer(folder: Path, messages: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """Judges what the pytest plugin tells of a session, and answers in text that is safe to print."""
    from denominator.engine.run.suites import SuiteJudgement
    from denominator.model import Status
    from denominator.render.safe import printable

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
    from denominator.render.safe import printable

    place = ""
    for first in check.locations[:1]:
        place = Path(os.path.relpath(top / first.path, folder)).as_posix() + (f":{first.line}" if first.line else "")
    advice = f"Waived: {check.waived_because}" if check.waived_because else check.remedy
    fields = {"status": check.status, "code": check.code, "place": place, "message": check.message, "advice": advice}
    return {name: printable(str(text)) for name, text in fields.items()}


if __name__ == "__main__":
    restart_if_names_are_ascii()
    main(Path(sys.argv[1]))
