"""What a step's `tests` key names: its JUnit and coverage reports, and the test files that they must cover."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from denominator import limits
from denominator.contract.model import Step
from denominator.contract.templates import Template
from denominator.errors import Unavailable
from denominator.evidence.checkout.disk import DiskTree
from denominator.evidence.coverage import FileCoverage, read_coverage
from denominator.evidence.globs import Glob, escape
from denominator.evidence.junit import NotJUnit, ReportedCase, read_cases
from denominator.evidence.trees import Tree

if TYPE_CHECKING:
    from denominator.plugin.run import Run


class TestsSpec(NamedTuple):
    """The value of `tests`."""

    reports: tuple[Template, ...]
    files: tuple[Template, ...]
    max_skipped: int | None
    coverage: tuple[Template, ...] = ()


@dataclass
class Reports:
    """What the reports in `read` hold. A stale report is not read, unless the base is a guess."""

    cases: list[ReportedCase] = field(default_factory=list)
    covered: list[FileCoverage] = field(default_factory=list)
    read: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    unreadable: list[Unavailable] = field(default_factory=list)
    stale: list[str] = field(default_factory=list)
    """Reports of a name or glob that has nothing newer."""
    leftovers: list[str] = field(default_factory=list)
    """Old reports that a glob matches beside new ones."""
    undated: list[str] = field(default_factory=list)

    @property
    def are_whole(self) -> bool:
        """Whether this is all that the step has to show, so that an absence means something."""
        return bool(self.read) and not self.missing and not self.unreadable and set(self.stale) <= set(self.read)


def reports_of(run: Run, step: Step) -> Reports:
    """The JUnit reports that a step's `tests` names, read once."""
    return run.once(_gather, step, step.tests.reports if step.tests else (), _add_cases)


def coverage_of(run: Run, step: Step) -> Reports:
    """The coverage reports that a step's `tests` names, read once."""
    return run.once(_gather, step, step.tests.coverage if step.tests else (), _add_coverage)


def report_paths(run: Run, step: Step) -> list[str]:
    """The step's reports that lie in the checkout, however the contract spells them."""
    templates = (*step.tests.reports, *step.tests.coverage) if step.tests else ()
    return [file.name for _, files in _named(run, templates) for file in files if file.tree is run.after]


class _ReportFile(NamedTuple):
    name: str
    tree: Tree
    path: str


_Adder = Callable[[_ReportFile, Reports], None]


def _add_cases(file: _ReportFile, reports: Reports) -> None:
    with file.tree.open(file.path) as stream:
        reports.cases += read_cases(file.name, stream)


def _add_coverage(file: _ReportFile, reports: Reports) -> None:
    reports.covered += read_coverage(file.name, file.tree.read(file.path, limits.DATA_FILE_BYTES))


def _gather(run: Run, step: Step, templates: Sequence[Template], add: _Adder) -> Reports:
    reports = Reports()
    seen: set[str] = set()
    for pattern, files in _named(run, templates):
        if not files:
            reports.missing.append(str(pattern))
        files = [file for file in files if file.name not in seen]
        seen.update(file.name for file in files)
        states = {file.name: step.fresh == "none" or _is_fresh(run, file) for file in files}
        old = [name for name, state in states.items() if state is False]
        (reports.stale if len(old) == len(files) or step.fresh == "all" else reports.leftovers).extend(old)
        reports.undated += [name for name, state in states.items() if state is None]
        _read([file for file in files if states[file.name] is not False or run.base_is_guessed], reports, add)
    return reports


def _read(files: list[_ReportFile], reports: Reports, add: _Adder) -> None:
    foreign: list[Unavailable] = []
    for file in files:
        try:
            add(file, reports)
            reports.read.append(file.name)
        except NotJUnit as error:
            foreign.append(error)
        except Unavailable as error:
            reports.unreadable.append(error)
    # Maven and TestNG keep summaries of their own among the reports.
    if len(foreign) == len(files):
        reports.unreadable += foreign


def _is_fresh(run: Run, file: _ReportFile) -> bool | None:
    try:
        return run.was_rewritten(file.path) if file.tree is run.after else None
    except Unavailable:
        return None


def _named(run: Run, templates: Sequence[Template]) -> Iterator[tuple[Glob, list[_ReportFile]]]:
    excluded = run.sets.globs(each for each in templates if each.is_negated)
    for _, template, binding in run.sets.expand(templates):
        pattern = Glob(template.pattern(binding))
        if template.is_absolute or str(pattern).startswith("../"):
            files = list(_on_disk(run, pattern))
        else:
            files = [_ReportFile(path, run.after, path) for path in run.after.glob(pattern)]
        # The JUnit file of our last judgement may lie among the tests' own.
        ours = {each.name for each in files if run.root.to_top(each.name) in run.evidence.own_reports} - {str(pattern)}
        yield pattern, [file for file in files if file.name not in ours and not excluded.excludes(file.name)]


def _on_disk(run: Run, pattern: Glob) -> Iterator[_ReportFile]:
    top = run.evidence.top
    if top is None:
        return
    folder = Path(os.path.realpath(top / run.root.folder / (pattern.folder or "/")))
    tree = DiskTree(folder)
    for path in tree.glob(Glob(pattern.pattern.removeprefix(escape(pattern.folder)).lstrip("/"))):
        if (folder / path).is_relative_to(top):
            local = run.root.from_top((folder / path).relative_to(top).as_posix())
            yield _ReportFile(local, run.after, local)
        else:
            yield _ReportFile((folder / path).as_posix(), tree, path)
