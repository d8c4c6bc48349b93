"""The findings about one contract, and the questions that its checks share."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from denominator.authoring.planning.model import NOTE, Finding
from denominator.evidence.checkout import Checkout
from denominator.evidence.checkout.listing import list_commit
from denominator.evidence.globs import Glob, Globs, unescape
from denominator.evidence.secrets import Redactor
from denominator.model import Status, counted, shortlist
from denominator.plugin.run import Run


@dataclass
class Review:
    run: Run
    checkout: Checkout
    unset: Collection[str]
    mask: Redactor
    findings: list[Finding] = field(default_factory=list)
    outputs: set[str] = field(default_factory=set)
    owed: set[str] = field(default_factory=set)
    """The outputs that an honest run has to write."""

    def find(self, status: Status, line: int | None, message: str, suggestion: str) -> None:
        self.findings.append(Finding(status, line, self.mask(message), self.mask(suggestion)))

    def check_files(self, user: str, paths: Collection[str], line: int | None, status: Status = Status.FAIL) -> None:
        """Files that the contract reads, unless a step is to make them."""
        made = [each for step in self.run.contract.steps for each in step.produces]
        outlines = Globs(each.outline(dict.fromkeys(each.names, "**")) for each in made if each.is_glob)
        needed = [p for p in paths if not self.is_open(p) and p not in self.outputs and not outlines.matches(p)]
        if absent := [path for path in needed if not self.run.after.exists(path) and not self.run.before.exists(path)]:
            message = f"{user} names {shortlist(absent)}, which {'does' if len(absent) == 1 else 'do'} not exist"
            advice = "The run must write it." if status is NOTE else "Correct the path, or add the file."
            self.find(status, line, message, f"{self.nearest(absent[0])}{advice}")
        self.check_committed([path for path in needed if self.run.after.exists(path)], line)

    def check_committed(self, paths: Collection[str], line: int | None) -> None:
        if self.run.history.has_past:
            loose = [path for path in paths if not self.run.before.exists(path)]
        else:
            loose = [path for path in paths if self.checkout.git and self.run.root.to_top(path) not in self._committed]
        if loose:
            message = f"not committed, and so not at the base: {some(loose, 'input')}"
            self.find(Status.WARN, line, message, "Commit them before the run, or freeze them with `detect start`.")

    def ignored(self, paths: Sequence[str]) -> set[str]:
        if self.checkout.git is None:
            return set()
        local = {f"./{top}": path for path in paths if not (top := self.run.root.to_top(path)).startswith("../")}
        done = self.checkout.git.attempt("check-ignore", "-z", "--stdin", stdin=os.fsencode("\0".join(local)))
        return {local[path] for path in os.fsdecode(done.stdout).split("\0") if path in local}

    def nearest(self, pattern: str) -> str:
        """A hint that names the file most like a path or a glob, if one is close."""
        wanted, files = re.sub(r"\*+/?", "", unescape(pattern)), list(self.run.after.project_files())
        if not Glob(pattern).is_literal:
            shapes = {path.rpartition("/")[0] + "/" + os.path.splitext(path)[1]: path for path in sorted(files)[::-1]}
            near = difflib.get_close_matches(wanted, shapes, n=1, cutoff=0.7)
            return f"The nearest file is {shapes[near[0]]}. " if near else ""
        return "".join(f"Did you mean {path}? " for path in difflib.get_close_matches(wanted, files, n=1, cutoff=0.8))

    def is_open(self, path: str) -> bool:
        return any(f"${{{name}}}" in path for name in self.unset)

    @cached_property
    def _committed(self) -> Collection[str]:
        git = self.checkout.git
        return list_commit(git, git.commit("HEAD")) if git else ()


def some(paths: Sequence[str], noun: str) -> str:
    return f"{counted(len(paths), noun)} ({shortlist(paths, 2)})"
