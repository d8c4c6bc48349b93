"""pytest's end of the process that judges beside it."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

_PATIENCE_SECONDS = 300
# With these, the judge would be measured as part of the project.
_COVERAGE_VARIABLES = ("COV_CORE_", "COVERAGE_PROCESS_")


class Finding(NamedTuple):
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


def unjudged(cause: str) -> Finding:
    return Finding("unchecked", "detect/not-judged", "", f"the suite was not judged: {cause!r}", "Run `detect prove`.")


def lost_worker(name: str) -> Finding:
    message = f"the worker {name} died, and what it saw of its tests was lost"
    return Finding("unchecked", "detect/not-judged", "", message, "Fix the test that ended it, or run without -n.")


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
                self._process.wait(_PATIENCE_SECONDS)
            if pipe := self._process.stdin:
                pipe.write(json.dumps(message).encode() + b"\n")
                pipe.flush()

    def conclude(self, seen: dict[str, Any]) -> tuple[list[Finding], list[str]]:
        """The findings and the notes."""
        output, _ = self._process.communicate(json.dumps({"seen": seen}).encode() + b"\n", _PATIENCE_SECONDS)
        self._has_ended = True
        if not output.strip():
            self._errors.seek(0)
            last_words = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            return [unjudged(last_words or "the judge ended without an answer")], []
        answer = json.loads(output.splitlines()[-1])
        return [Finding(**each) for each in answer["findings"]], answer["notes"]

    def close(self) -> None:
        with self._errors, contextlib.suppress(OSError), self._process:
            if sys.platform != "win32" and not self._has_ended:
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()
