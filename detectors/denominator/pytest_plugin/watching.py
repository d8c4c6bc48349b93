"""`--detect`: gathers what was seen of the session, has it judged, and fails the session on a finding."""

from __future__ import annotations

import contextlib
import os
import shlex
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any, NoReturn

import pytest

from denominator.pytest_plugin.judge_process import (
    JudgeProcess,
    SuiteFinding,
    add_to_junit,
    lost_worker,
    summary_lines,
    unjudged,
)
from denominator.pytest_plugin.observing import OUTPUT_KEY, Observer

_RUNS_NO_TEST = ("collectonly", "setuponly", "setupplan", "showfixtures", "show_fixtures_per_test", "cacheshow")
_NO_SESSION = ("help", "markers", "version")
_COLOURS = {"FAIL": "red", "UNCHECKED": "red", "WARN": "yellow"}
_FILTERS = ("-k", "-m", "--deselect", "--ignore", "--ignore-glob")
# By `dest`: pytest's own, then those of pytest-split, pytest-shard, pytest-test-groups, pytest-testmon, pytest-picked.
_PARTIAL = {
    "lf": "--lf",
    "stepwise": "--stepwise",
    "splits": "sharding",
    "shard_id": "sharding",
    "test-group-count": "sharding",
    "testmon": "--testmon",
    "picked": "--picked",
}


def watch(config: pytest.Config, *, warn_only: bool) -> None:
    if any(getattr(config.option, name, None) for name in (*_RUNS_NO_TEST, *_NO_SESSION)):
        return
    observer = Observer(config)
    config.pluginmanager.register(observer, "denominator-observer")
    config.pluginmanager.register(observer.witness, "denominator-witness")
    if not hasattr(config, "workerinput"):
        watcher = Watcher(config, observer, warn_only, _narrowed_by(config))
        config.pluginmanager.register(watcher, "denominator-watcher")
        # After every plugin's `pytest_unconfigure`, which may still call `os._exit`.
        config.add_cleanup(watcher.close)


@contextlib.contextmanager
def watching_the_start(config: pytest.Config, *, warn_only: bool) -> Iterator[None]:
    """The first conftest files are imported before there is a session, and may end the process."""
    pid, real_exit = os.getpid(), os._exit

    def judged(cause: str) -> int:
        watcher = Watcher(config, Observer(config), warn_only, "")
        try:
            return watcher.end_abruptly(f"{cause} while conftest files were loaded")
        finally:
            watcher.close()

    def leave(status: int) -> NoReturn:
        real_exit(judged("os._exit(0)") if status == 0 and os.getpid() == pid and os._exit is leave else status)

    os._exit = leave
    try:
        yield
    except SystemExit as error:
        if error.code or os.getpid() != pid:
            raise
        raise SystemExit(judged("sys.exit(0)")) from None
    finally:
        if os._exit is leave:
            os._exit = real_exit


class Watcher:
    """Lives in the process that reports, which under pytest-xdist runs no test."""

    def __init__(self, config: pytest.Config, observer: Observer, warn_only: bool, narrowed_by: str) -> None:
        self._config, self._observer, self._warn_only = config, observer, warn_only
        self._narrowed_by = narrowed_by
        self._lost_workers: list[str] = []
        self._workers: list[dict[str, Any]] = []
        self._outcomes: dict[str, set[str]] = defaultdict(set)
        self._finished: set[str] = set()
        self._skipped_modules: set[str] = set()
        self._skip_reasons: dict[str, None] = {}
        self._stopped_by = ""
        self._tests_told = self._is_concluded = self._fails = False
        self._unshown: list[str] = []
        self._findings: list[SuiteFinding] = []
        self._earned_exit_code = 0
        self._judged_exit_code: int | None = None
        self._judge = _start_judge(config)
        self._pid, self._real_exit = os.getpid(), os._exit
        os._exit = self._exit

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._tell_tests((str(item.path), item.name) for item in session.items)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Sequence[str]) -> None:
        parts = (each.partition("[")[0].split("::") for each in ids)
        self._tell_tests((str(self._config.rootpath / each[0]), each[-1].partition("@")[0]) for each in parts)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        if notes := getattr(node, "workeroutput", {}).get(OUTPUT_KEY):
            self._workers.append(notes)
        else:
            self._lost_workers.append(node.gateway.id)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.skipped:
            self._skipped_modules.add(report.nodeid)
            self._note_skip(report.longrepr)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "teardown":
            self._finished.add(report.nodeid)
        if hasattr(report, "wasxfail"):
            self._outcomes[report.nodeid].add("skipped" if report.when == "setup" else "xfailed")
        elif report.when == "call" or not report.passed:
            self._outcomes[report.nodeid].add(report.outcome)
            self._note_skip(report.longrepr)

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        is_exit = isinstance(excinfo.value, pytest.exit.Exception)
        self._stopped_by = f"pytest.exit: {excinfo.value}" if is_exit else excinfo.typename

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        self._earned_exit_code = int(exitstatus)
        if session.exitstatus not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED, 5):
            self._is_concluded = True
            self._unshown = ["detect: the session broke off, so it was not judged."]
        else:
            session.exitstatus = self._conclude(session.exitstatus)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._unshown:
            terminalreporter.section("detect")
        for line in self._unshown:
            colour = _COLOURS.get(line.partition(" ")[0])
            terminalreporter.line(line, **({colour: True} if colour else {}))
        self._unshown = []

    def pytest_unconfigure(self) -> None:
        # A session that is ended while it starts never finishes, and a later hook may have cleared the exit code.
        session: Any = self._config.pluginmanager.getplugin("session")
        if session and session.exitstatus == 0:
            session.exitstatus = self.last_word()
        self._show_the_rest()

    def last_word(self) -> int:
        """The code to exit with, for a process that is about to exit with 0."""
        is_cleared = self._earned_exit_code and self._judged_exit_code != 0
        if self._is_concluded and is_cleared:
            self._close_judge()
            self._judge = _start_judge(self._config)
        if is_cleared or not self._is_concluded:
            self._conclude(0)
        self._close_judge()
        self._show_the_rest()
        return pytest.ExitCode.TESTS_FAILED if self._fails else 0

    def close(self) -> None:
        if os._exit == self._exit:
            os._exit = self._real_exit
        self._close_judge()

    def _close_judge(self) -> None:
        if isinstance(self._judge, JudgeProcess):
            self._judge.close()

    def end_abruptly(self, cause: str) -> int:
        """Judge and report at once, for a process about to exit with code 0. Gives the code to exit with instead."""
        self._stopped_by = cause
        status = self._conclude(0)
        if capture := self._config.pluginmanager.getplugin("capturemanager"):
            capture.suspend_global_capture()
        self._show_the_rest()
        return int(status)

    def _exit(self, status: int) -> NoReturn:
        """Stands in for `os._exit`, which would end pytest with no hook called. A forked child leaves as it asked."""
        try:
            if status == 0 and os.getpid() == self._pid:
                status = self.last_word() if self._is_concluded else self.end_abruptly("os._exit(0)")
        finally:
            self._real_exit(status)

    def _show_the_rest(self) -> None:
        """For a session without a terminal summary."""
        if self._unshown:
            print("", *self._unshown, sep="\n", file=sys.stderr, flush=True)
        self._unshown = []

    def _note_skip(self, longrepr: object) -> None:
        if isinstance(longrepr, tuple):
            self._skip_reasons[str(longrepr[2]).removeprefix("Skipped: ")] = None

    def _tell_tests(self, tests: Iterable[tuple[str, str]]) -> None:
        if isinstance(self._judge, JudgeProcess) and not self._tests_told:
            self._tests_told = True
            names = defaultdict(set)
            for file, name in tests:
                names[file].add(name.partition("[")[0])
            self._judge.tell(tests={file: sorted(each) for file, each in names.items()})

    def _conclude(self, exit_code: int) -> int:
        self._is_concluded, self._judged_exit_code = True, exit_code
        findings = [lost_worker(name) for name in self._lost_workers]
        notes: list[str] = []
        try:
            if isinstance(self._judge, OSError):
                raise self._judge
            observed = self._workers or [self._observer.notes()]
            findings += map(unjudged, sorted({crash for each in observed for crash in each["crashes"]}))
            judged, notes = self._judge.conclude(self._seen(observed, exit_code))
            findings += judged
        except Exception as error:
            findings.append(unjudged(f"{type(error).__name__}: {error}"))
        # A second judgement, of a cleared exit code, tells only what is new.
        findings = [each for each in findings if each not in self._findings]
        self._findings += findings
        try:
            add_to_junit(self._config, findings, warn_only=self._warn_only)
        except Exception as error:
            findings.append(unjudged(f"the JUnit file lacks the findings: {type(error).__name__}: {error}"))
        self._unshown = [*self._unshown, *summary_lines(findings, notes, warn_only=self._warn_only)]
        self._fails |= not self._warn_only and any(finding.is_grave for finding in findings)
        return pytest.ExitCode.TESTS_FAILED if self._fails else exit_code

    def _seen(self, observed: list[dict[str, Any]], exit_code: int) -> dict[str, Any]:
        first = observed[0]
        selected = set(first["selected"])
        outcomes = [self._outcomes[each] for each in selected if self._outcomes.get(each)]
        skipped = outcomes.count({"skipped"})
        return {
            **{name: first[name] for name in ("collected", "opened", "visited", "ignored", "deselected", "allowances")},
            "selected": len(selected),
            "finished": len(selected & self._finished),
            "executed": len(outcomes) - skipped,
            "skipped": skipped + len(self._skipped_modules),
            "skip_reasons": list(self._skip_reasons),
            "exit_code": int(exit_code),
            "stopped_by": self._stopped_by,
            "narrowed_by": self._narrowed_by,
            "modules": {name: file for each in observed for name, file in each["modules"].items()},
            "idle_tests": self._idle_tests(observed),
            "hidden_failures": list(self._hidden_failures(observed)),
            "earned_exit_code": self._earned_exit_code or int(any("failed" in each for each in outcomes)),
            "hook_files": first["hook_files"],
        }

    def _hidden_failures(self, observed: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        for failure in sorted((dict(test) for each in observed for test in each["failures"]), key=itemgetter("name")):
            outcomes = self._outcomes.get(failure["name"], set())
            # An expected failure of a fixture counts as a skip.
            is_expected = failure.pop("is_marked_xfail") and not outcomes.isdisjoint(("xfailed", "skipped"))
            if "failed" not in outcomes and not is_expected:
                yield {**failure, "reported": min(outcomes, default="")}

    def _idle_tests(self, observed: list[dict[str, Any]]) -> list[dict[str, Any]]:
        reached = {key for each in observed for key in each["reached"]}
        idle = {key: dict(test) for each in observed for key, test in each["idle"].items() if key not in reached}
        tests = []
        # A worker that was lost may have run the parameter that asserts.
        for test in () if self._lost_workers else idle.values():
            ids = test.pop("ids")
            passed = [self._outcomes.get(each) == {"passed"} for each in ids]
            # A parameter that is named on the command line is collected without the others.
            is_picked = "[" in ids[0] and any("[" in argument for argument in self._config.args)
            if any(passed):
                tests.append({**test, "is_partial": is_picked or not all(passed)})
        return sorted(tests, key=lambda test: (test["path"], test["line"]))


def _start_judge(config: pytest.Config) -> JudgeProcess | OSError:
    try:
        return JudgeProcess(config.rootpath)
    except OSError as error:
        return error


def _narrowed_by(config: pytest.Config) -> str:
    """What asked for less than the whole suite, if anything. The configuration file narrows no run."""
    for word in (*config.invocation_params.args, *shlex.split(os.environ.get("PYTEST_ADDOPTS", ""))):
        option = str(word).partition("=")[0] if str(word).startswith("--") else str(word)[:2]
        if option in _FILTERS:
            return option
    for name, shown in _PARTIAL.items():
        if getattr(config.option, name, None):
            return shown
    if (getattr(config.option, "num_shards", None) or 1) > 1:
        return "sharding"
    for shown, value in (("-k", config.option.keyword), ("-m", config.option.markexpr)):
        # As in `-qk name`.
        if value and value in config.invocation_params.args:
            return shown
    if config.args_source is pytest.Config.ArgsSource.TESTPATHS:
        return ""
    places = {(config.invocation_params.dir / each).resolve() for each in config.args}
    return "" if config.rootpath.resolve() in places else "the paths given"
