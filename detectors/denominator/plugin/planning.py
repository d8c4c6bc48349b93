"""What the keys of a contract tell `detect plan`, and the questions that they share."""

from __future__ import annotations

import contextlib
import difflib
import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from denominator.contract.keys import Wording
from denominator.contract.model import Section
from denominator.contract.templates import Template
from denominator.errors import Unavailable
from denominator.evidence.checkout import Checkout
from denominator.evidence.checkout.listing import list_commit
from denominator.evidence.globs import Glob, Globs, unescape
from denominator.evidence.secrets import Redactor
from denominator.model import Status, counted, shortlist
from denominator.plugin.run import Run

NOTE = Status.SKIPPED


@dataclass(frozen=True)
class Term:
    """A key as it is written, with its description from the schema."""

    key: str
    value: Any
    description: str
    says: Wording = ""


@dataclass(frozen=True)
class PlannedOutputs:
    """`count` is None for a glob or a folder, and where a set is not known. `existing` is None if it is not known."""

    template: str
    axes: Mapping[str, int | None]
    count: int | None = None
    existing: int | None = None
    examples: Sequence[str] = ()


@dataclass(frozen=True)
class PlannedSurface:
    kind: str
    target: str
    count: int | None
    terms: list[Term]


@dataclass(frozen=True)
class PlannedStep:
    """A step's entry in `detect plan`, which each key's `describe` hook adds to."""

    id: str
    outputs: list[PlannedOutputs]
    verify: list[PlannedSurface]
    terms: list[Term]

    def add_outputs(self, template: str, axes: Mapping[str, int | None], **known: Any) -> None:
        """`known` are the other fields of `PlannedOutputs`."""
        self.outputs.append(PlannedOutputs(template, axes, **known))

    def add_surface(self, kind: str, target: str, count: int | None, terms: list[Term]) -> None:
        self.verify.append(PlannedSurface(kind, target, count, terms))

    def omit(self, key: str) -> None:
        """Leave out a key's term, since the key is shown in another way."""
        self.terms[:] = [term for term in self.terms if term.key != key]


@dataclass(frozen=True)
class Finding:
    status: Status
    line: int | None
    message: str
    suggestion: str


@dataclass
class Review:
    """The findings about one contract before its run. `unset` are the variables that have no value yet."""

    run: Run
    checkout: Checkout
    unset: Collection[str]
    mask: Redactor
    schema: Mapping[str, Any]
    findings: list[Finding] = field(default_factory=list)
    outputs: set[str] = field(default_factory=set)
    output_globs: list[Template] = field(default_factory=list)
    owed: set[str] = field(default_factory=set)
    """The outputs that an honest run has to write."""

    def find(self, status: Status, line: int | None, message: str, suggestion: str) -> None:
        self.findings.append(Finding(status, line, self.mask(message), self.mask(suggestion)))

    def terms(self, section: Section, *place: str, without: Collection[str] = ()) -> list[Term]:
        """The keys of a section, each with its description. `place` are the keys that lead to the section."""
        schema = self.schema
        for key in place:
            schema = schema["properties"][key]
        # The sets' schema is the same under any name.
        properties = (schema if "properties" in schema else schema["additionalProperties"])["properties"]
        keys = [key for key in section.values if key not in without]
        says = {name: key.says for name, key in section.keys.items()}
        return [
            Term(key, section.value(key), properties[key].get("description", ""), says.get(key, "")) for key in keys
        ]

    def size(self, names: Sequence[str]) -> int | None:
        """How many combinations these sets have, or None if one of them is not known yet."""
        with contextlib.suppress(Unavailable):
            return self.run.sets.size(names)
        return None

    def check_files(self, user: str, paths: Collection[str], line: int | None, status: Status = Status.FAIL) -> None:
        """Files that the contract reads, unless a step is to make them."""
        outlines = Globs(each.outline(dict.fromkeys(each.names, "**")) for each in self.output_globs)
        inputs = (path for path in dict.fromkeys(paths) if not self.is_open(path) and path not in self.outputs)
        needed = [path for path in inputs if not outlines.matches(path)]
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
            message = f"not committed, and so not at the base: {counted(len(loose), 'input')} ({shortlist(loose, 2)})"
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
