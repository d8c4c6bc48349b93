"""Speaks to the runner: the log, the job summary, outputs and later steps' variables."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from denominator.render.github import warning
from denominator.render.safe import encodable, inert, printable


@dataclass(frozen=True)
class StepResult:
    """All that a step leaves behind. `annotations` are workflow commands, and `summary` and `comment` are Markdown."""

    exit_code: int
    verdict: str
    summary: str
    annotations: str = ""
    report: str = ""
    brief: str = ""
    comment: str = ""


class ActionRunner:
    def __init__(self, environ: Mapping[str, str]) -> None:
        self._environ = environ

    def export(self, name: str, value: str) -> None:
        self._append("GITHUB_ENV", _assignment(name, value))

    def new_folder(self) -> Path:
        """A folder for one step's reports, which the runner empties after the job."""
        return Path(tempfile.mkdtemp(prefix="detect-report-", dir=self._environ.get("RUNNER_TEMP")))

    def publish(self, ending: StepResult) -> None:
        outputs = {"verdict": ending.verdict, "report": ending.report, "brief": ending.brief.rstrip("\n")}
        self._append("GITHUB_OUTPUT", "".join(_assignment(name, value) for name, value in outputs.items()))
        self._append("GITHUB_STEP_SUMMARY", ending.summary)
        print(ending.annotations, end="", flush=True)

    def _append(self, variable: str, text: str) -> None:
        with open(self._environ[variable], "a", encoding="utf-8", newline="\n") as stream:
            stream.write(encodable(text))


def log(line: str) -> None:
    """Print one line that may hold users' text."""
    print(inert(printable(line)), flush=True)


def warn(title: str, message: str) -> None:
    print(warning(title, message), flush=True)


def _assignment(name: str, value: str) -> str:
    delimiter = os.urandom(16).hex()
    return f"{name}<<{delimiter}\n{value}\n{delimiter}\n"
