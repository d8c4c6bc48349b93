"""A job without a runner: the Action's Python entry, called with the variables and files that a runner gives it."""

import contextlib
import io
import json
import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from denominator.action.main import main


@dataclass
class Step:
    code: int
    log: str
    summary: str
    outputs: dict

    @property
    def report(self):
        assert self.outputs["report"], self.log
        return json.loads(Path(self.outputs["report"]).read_text(encoding="utf-8"))

    @property
    def failures(self):
        return {check["code"]: check["message"] for check in self.report["checks"] if check["status"] == "fail"}

    @property
    def commands(self):
        return [line for line in self.log.splitlines() if line.lstrip().startswith("::") or "##[" in line]


class Job:
    def __init__(self, hub, event, commit, payload=None, at=None):
        self.tree = hub.checkout(at or commit)
        self.temporary = Path(tempfile.mkdtemp(dir=hub.folder))
        self.environ = {
            **os.environ,
            "GITHUB_EVENT_NAME": event,
            "GITHUB_EVENT_PATH": str(hub.event_file(payload or {})),
            "GITHUB_SHA": commit,
            "GITHUB_WORKSPACE": str(self.tree.path),
            "RUNNER_TEMP": str(self.temporary),
        }

    def step(self, **inputs):
        folder = Path(tempfile.mkdtemp(dir=self.temporary))
        files = {name: folder / name for name in ("GITHUB_ENV", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
        for path in files.values():
            path.touch()
        given = {f"DETECT_INPUT_{name.upper()}": value for name, value in inputs.items()}
        with contextlib.redirect_stdout(io.StringIO()) as log:
            code = main(self.environ | given | {name: str(path) for name, path in files.items()})
        variables, outputs, summary = (path.read_text(encoding="utf-8") for path in files.values())
        self.environ |= _assignments(variables)
        return Step(code, log.getvalue(), summary, _assignments(outputs))


def _assignments(text):
    return {name: value for name, _, value in re.findall(r"(\w+)<<(\w+)\n(.*?)\n\2\n", text, re.DOTALL)}
