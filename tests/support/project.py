"""A real git repository to play a run in, and the real command to judge it."""

import contextlib
import io
import json
import subprocess
import sys
import textwrap
from dataclasses import dataclass


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def report(self):
        assert self.code in (0, 1, 3), self.err
        return json.loads(self.out)

    def checks(self, status=None, code=""):
        found = self.report["checks"]
        return [check for check in found if status in (None, check["status"]) and check["code"].startswith(code)]

    def codes(self, status="fail"):
        return sorted(check["code"] for check in self.checks(status))

    def only(self, code, status="fail"):
        found = self.checks(status, code)
        assert len(found) == 1, self.report["checks"]
        return found[0]


class Project:
    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None deletes."""
        for name, content in files.items():
            target = self.path / name
            if content is None:
                target.unlink()
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(
                content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode()
            )
        return self

    def git(self, *words):
        done = subprocess.run(["git", *words], cwd=self.path, capture_output=True, encoding="utf-8", check=True)
        return done.stdout.strip()

    def commit(self, files=None):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "work")
        return self

    def begin(self, files=None, contract=None):
        """Commit the base on `main`, tag it `base`, and move to the branch `agent/work`."""
        self.git("init", "-q", "-b", "main")
        self.commit({"README.md": "A project.\n", **(files or {}), **({"step.yaml": contract} if contract else {})})
        self.git("tag", "base")
        self.git("checkout", "-q", "-b", "agent/work")
        return self

    def detect(self, *words):
        """Run the command line in this process, which is far quicker than starting one."""
        from denominator.cli.main import main

        out, err = io.StringIO(), io.StringIO()
        with contextlib.chdir(self.path), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            code = main(list(words))
        return Outcome(code, out.getvalue(), err.getvalue())

    def judge(self, *words):
        return self.detect("--format", "json", *words)

    def spawn(self, *words, **options):
        """Run the command line as a process of its own."""
        command = [sys.executable, "-m", "denominator", *words]
        done = subprocess.run(command, cwd=self.path, capture_output=True, encoding="utf-8", check=False, **options)
        return Outcome(done.returncode, done.stdout, done.stderr)
