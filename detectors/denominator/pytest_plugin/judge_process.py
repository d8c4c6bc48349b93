"""Talks to the process that judges beside pytest, and shows its findings in the terminal and the JUnit file."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pytest

_TIMEOUT_SECONDS = 300
# With these, the judge would be measured as part of the project.
_COVERAGE_VARIABLES = ("COV_CORE_", "COVERAGE_PROCESS_")


class SuiteFinding(NamedTuple):
    """A check, as text that is safe to print."""

    status: str
    code: str
    place: str
    message: str
    advice: str

    @property
    def is_grave(self) -> bool:
        return self.status in ("fail", "unchecked")

    @property
    def headline(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


def unjudged(cause: str) -> SuiteFinding:
    return SuiteFinding(
        "unchecked", "detect/not-judged", "", f"the suite was not judged: {cause!r}", "Run `detect prove`."
    )


def lost_worker(name: str) -> SuiteFinding:
    message = f"the worker {name} died, and what it saw of its tests was lost"
    return SuiteFinding("unchecked", "detect/not-judged", "", message, "Fix the test that ended it, or run without -n.")


class JudgeProcess:
    """Raises `OSError` if it cannot start. It ends by itself once pytest is gone."""

    def __init__(self, folder: Path) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "denominator.cli.suite_judge", str(folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            cwd=folder,
            env={name: value for name, value in os.environ.items() if not name.startswith(_COVERAGE_VARIABLES)},
            start_new_session=True,
        )
        self._has_ended = False

    def tell(self, **message: Any) -> None:
        # A judge that died is reported when its answer is due.
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            if hasattr(os, "fork"):
                # The judge is its orphan, so that no test finds a child process that it did not start.
                self._process.wait(_TIMEOUT_SECONDS)
            if pipe := self._process.stdin:
                pipe.write(json.dumps(message).encode() + b"\n")
                pipe.flush()

    def conclude(self, seen: dict[str, Any]) -> tuple[list[SuiteFinding], list[str]]:
        """The findings and the notes."""
        output, _ = self._process.communicate(json.dumps({"seen": seen}).encode() + b"\n", _TIMEOUT_SECONDS)
        self._has_ended = True
        if not output.strip():
            self._errors.seek(0)
            last_words = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            return [unjudged(last_words or "the judge ended without an answer")], []
        answer = json.loads(output.splitlines()[-1])
        return [SuiteFinding(**each) for each in answer["findings"]], answer["notes"]

    def close(self) -> None:
        if self._errors.closed:
            return
        with self._errors, contextlib.suppress(OSError), self._process:
            if sys.platform != "win32" and not self._has_ended:
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()


def summary_lines(findings: Sequence[SuiteFinding], notes: Sequence[str], *, warn_only: bool) -> Iterator[str]:
    advised = set()
    for finding in findings:
        yield f"{'NOTE' if finding.status == 'pass' else finding.status.upper()} {finding.code} {finding.headline}"
        if finding.advice and (finding.status == "waived" or finding.advice not in advised):
            advised.add(finding.advice)
            yield f"    {finding.advice}"
    yield from (f"Note: {note}" for note in notes)
    counts = Counter(finding.status for finding in findings if finding.status != "pass")
    ending = ""
    if any(finding.is_grave for finding in findings):
        ending = " Warn-only: the exit code is left alone." if warn_only else " The session fails."
    yield f"detect: {', '.join(f'{count} {status}' for status, count in counts.items()) or 'no findings'}.{ending}"


def add_to_junit(config: pytest.Config, findings: Sequence[SuiteFinding], *, warn_only: bool) -> None:
    """A finding that fails the session is a failed case. Others are properties, so they count as no test."""
    from _pytest.junitxml import xml_key

    junit = config.stash.get(xml_key, None)
    if junit is None:
        return
    for number, finding in enumerate(findings, 1):
        if warn_only or not finding.is_grave:
            junit.add_global_property(finding.code, f"{finding.status}: {finding.headline}")
            continue
        name = f"{finding.code}[{number}]"
        text = f"{finding.code} {finding.headline}\n{finding.advice}"
        place = (finding.place.partition(":")[0], None, name)
        # Told to the JUnit writer alone, so that no other plugin takes it for a test.
        junit.pytest_runtest_logreport(pytest.TestReport(f"detect::{name}", place, {}, "failed", text, "call"))
        junit.pytest_runtest_logreport(pytest.TestReport(f"detect::{name}", place, {}, "passed", None, "teardown"))
