"""Judges a pytest session in two parts: its tests' source while they run, and then what was seen of the run."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from denominator.contract.choice import ChosenContract
from denominator.engine.finishing import finish
from denominator.engine.judging import judge
from denominator.engine.proof.prover import claimed_languages, prove_as_needed
from denominator.engine.registry import load_registry
from denominator.engine.run.contracts import choose_all, contract_files, read_settings
from denominator.engine.run.judgement import judge_chosen
from denominator.engine.run.options import Options
from denominator.engine.run.session import Session
from denominator.engine.run.suite_imports import foreign_modules
from denominator.engine.selection import Selection, plan_calls
from denominator.errors import Unavailable, UsageError
from denominator.evidence.cache import Cache
from denominator.evidence.checkout import Checkout, open_history
from denominator.evidence.history import History
from denominator.evidence.probes import RecordedProbes
from denominator.evidence.record import Record
from denominator.evidence.suite import Suite, suite_from
from denominator.model import Check, Status
from denominator.plugin.evidence import Evidence
from denominator.plugin.records import has_suite
from denominator.plugin.run import Run
from denominator.source.analyses.assertions import ROUTINES

_FILE_LISTS = ("collected", "opened", "visited", "ignored")


class SuiteJudgement:
    """Takes absolute paths, and gives checks whose paths start at `top`."""

    def __init__(self, folder: Path) -> None:
        self.notes: list[str] = []
        self._options = Options(folder.resolve())
        self._registry = load_registry()
        self._checkout = Checkout.find(self._options.folder)
        self.top = self._checkout.top.resolve()
        self._history = self._open_history()
        self._evidence = Evidence(
            self._history, RecordedProbes({}), self.top, self._options.environ, cache=Cache.for_user()
        )
        self._contract = self._contract_with_waivers()
        self._changes_only = Run(self._evidence, self._contract)
        self._whole = Run(replace(self._evidence, everything=True), self._contract)
        self._source_checks: list[Check] = []
        self._has_read_tests = False
        self._paths: dict[str, str | None] = {}
        # Proven now, so that the session's end need not wait for it.
        judges = [each for detector in self._registry.detectors.values() for each in detector.judges]
        needs = {rule.code: claimed_languages(rule) for each in judges if each.when is has_suite for rule in each.rules}
        self._unproven = prove_as_needed(self._registry, needs, self._evidence.cache, self._options.progress).unproven

    def close(self) -> None:
        self._history.close()

    def read_tests(self, tests: Mapping[str, Collection[str]]) -> None:
        """Apply the source rules to these test functions, which are named by file."""
        self._has_read_tests = True
        names = {path: tests[file] for file in tests for path in self._from_top([file]) if path.endswith(".py")}
        self._whole.source = self._whole.source.narrowed(names)
        checks = self._judge_source(self._whole)
        if any(check.status is Status.FAIL for check in checks):
            of_the_run = self._judge_source(self._changes_only)
            checks = [
                replace(check, status=Status.WARN) if check.status is Status.FAIL and check not in of_the_run else check
                for check in checks
            ]
        for check in checks:
            test = self._test_at(check)
            if test is None or test[1] in names.get(test[0], ()):
                self._source_checks.append(check)
        if any(check.status is Status.WARN for check in self._source_checks):
            self.notes.append(self._about_the_base())

    def conclude(self, seen: Mapping[str, Any]) -> list[Check]:
        """`seen` has the fields of `Suite`, and the imported `modules` and the tests' `allowances`."""
        if not self._has_read_tests:
            self.read_tests({})
        facts = dict(seen)
        modules, allowances = facts.pop("modules"), facts.pop("allowances")
        facts |= {key: list(self._from_top(facts[key])) for key in _FILE_LISTS}
        for key in ("idle_tests", "hidden_failures"):
            facts[key] = [
                {**test, "path": next(self._from_top([test["path"]]), test["path"])} for test in facts.get(key, ())
            ]
        files = set(self._whole.after.project_files())
        basenames = {path.rpartition("/")[2] for path in files} - {"__init__.py"}
        suite = replace(
            suite_from(facts),
            folder=next(self._from_top([str(self._options.folder)])).removesuffix("."),
            imported=list(self._from_top(file for file in modules.values() if os.path.basename(file) in basenames)),
            foreign_modules=foreign_modules(modules, self.top, self._options.folder, files),
        )
        checks = dict.fromkeys([*self._judge_suite(suite), *self._source_checks])
        return self._waived(list(checks), allowances, suite.selected)

    def _judge_suite(self, suite: Suite) -> list[Check]:
        self._whole.evidence.record = Record(suite=suite)
        calls = plan_calls(self._registry.detectors.values(), [self._whole])
        calls = [call for call in calls if call.judge.when is has_suite]
        answers = judge([self._whole], calls, Selection(), self._unproven, ())
        return list(finish(answers, self._options.environ, strict=False))

    def _judge_source(self, run: Run) -> list[Check]:
        session = Session(self._checkout, None, [], [run])
        report = judge_chosen(session, self._registry, Selection(), self._options, lambda judge: judge.reads_tests)
        return list(report.checks)

    def _waived(self, checks: list[Check], allowances: Sequence[Mapping[str, str]], selected: int) -> list[Check]:
        usable = []
        for each in allowances:
            if each["code"] not in self._registry.vocabulary.codes:
                self.notes.append(f"detect_allow on {each['name']} waives nothing: no rule is called `{each['code']}`.")
            elif not each["reason"]:
                self.notes.append(f"detect_allow on {each['name']} waives nothing: it needs a reason.")
            else:
                usable.append({**each, "path": next(self._from_top([each["path"]]), each["path"])})
        for position, check in enumerate(checks):
            covering = [each for each in usable if each["code"] in (check.code, check.detector)]
            if check.locations:
                test = self._test_at(check)
                covering = [each for each in covering if self._marks(each, check, test)]
            # A finding about the whole suite is waived when all its tests say so.
            elif len({each["id"] for each in covering}) < selected:
                continue
            if covering and check.status in (Status.FAIL, Status.WARN):
                checks[position] = replace(check, status=Status.WAIVED, waived_because=covering[0]["reason"])
        return checks

    def _marks(self, allowance: Mapping[str, Any], check: Check, test: tuple[str, str, range] | None) -> bool:
        if allowance["path"] != check.locations[0].path:
            return False
        if any(place.line == allowance["line"] for place in check.locations):
            return True
        # The marked function starts at its first decorator, so it is the next of that name.
        routines = self._whole.source.facts(ROUTINES, allowance["path"])
        lines = [each.line for each in routines if each.name == allowance["name"] and each.line >= allowance["line"]]
        return test is not None and bool(lines) and min(lines) in test[2]

    def _test_at(self, check: Check) -> tuple[str, str, range] | None:
        for place in check.locations[:1]:
            for each in self._whole.source.facts(ROUTINES, place.path) if place.line else ():
                if each.is_test and place.line in (lines := range(each.line, each.end_line + 1)):
                    return place.path, each.name, lines
        return None

    def _from_top(self, files: Iterable[str]) -> Iterator[str]:
        for file in files:
            if file not in self._paths:
                real = Path(os.path.realpath(file))
                self._paths[file] = real.relative_to(self.top).as_posix() if real.is_relative_to(self.top) else None
            if (path := self._paths[file]) is not None:
                yield path

    def _open_history(self) -> History:
        try:
            return open_history(self._checkout, None, self._options.environ)
        except UsageError as error:
            self.notes.append(f"Tests were compared with HEAD, since {error.message}.")
            return open_history(self._checkout, "HEAD", {})

    def _contract_with_waivers(self) -> ChosenContract:
        try:
            settings = read_settings(self._options, self._checkout, self._history, self._registry.vocabulary)
            self._evidence.settings = settings
        except UsageError as error:
            self.notes.append(f"The settings were not used: {error.message}")
        try:
            files = contract_files(self._options, self._checkout, self._history, (), self._evidence.settings)
            chosen = choose_all(files, self._registry.vocabulary, None, trust_edits=False)
        except UsageError as error:
            self.notes.append(f"The contract's waivers were not used: {error.message}")
            chosen = []
        return next((each for each in chosen if not each.root.folder), ChosenContract())

    def _about_the_base(self) -> str:
        try:
            self._changes_only.changes()
        except Unavailable:
            return "No test is known to be new, so the source rules only warn. `detect start` sets a base."
        return f"The source rules fail only tests that are new since the base ({self._history.base.why})."
