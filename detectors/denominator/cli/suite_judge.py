"""The process that judges beside `pytest --detect`, so that the suite neither imports the rules nor waits for them.

It reads lines of JSON: `{"tests": …}` once they are collected, then `{"seen": …}`. It answers with one.
"""

from __future__ import annotations

import contextlib
import gc
import json
import os
import sys
from pathlib import Path
from typing import Any

from denominator.cli.file_names import restart_if_names_are_ascii
from denominator.model import Check, Status
from denominator.render.safe import printable
from denominator.run.suites import SuiteJudgement


def main(folder: str) -> None:
    with contextlib.redirect_stdout(sys.stderr):
        answer = _answer(Path(folder))
    print(json.dumps(answer), flush=True)
    # pytest waits for this process to end, and a last collection would be most of the wait.
    gc.freeze()


def _answer(folder: Path) -> dict[str, Any]:
    with contextlib.closing(SuiteJudgement(folder)) as judgement:
        for message in map(json.loads, sys.stdin.buffer):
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


if __name__ == "__main__":
    restart_if_names_are_ascii()
    main(sys.argv[1])
