"""The two modes: `start` before the agent, and `check` after it."""

from __future__ import annotations

import subprocess
from collections.abc import Mapping
from dataclasses import replace

from denominator import limits
from denominator.action.comment import ROOM
from denominator.action.github_api import GitHubApi
from denominator.action.inputs import ActionInputs
from denominator.action.runner import ActionRunner, StepResult, log
from denominator.action.start_marker import marker_variable, markers_of, record_state
from denominator.action.task_files import with_description, with_issues
from denominator.engine.run.judgement import judge_run
from denominator.engine.run.options import Options
from denominator.engine.run.saving import save
from denominator.engine.run.starting import start_attempt
from denominator.errors import UsageError
from denominator.evidence.attempts import Attempts
from denominator.evidence.checkout import Checkout
from denominator.evidence.checkout.bases import choose_base
from denominator.evidence.checkout.git import Git, complaint
from denominator.evidence.checkout.location import OPEN_ATTEMPT
from denominator.evidence.checkout.missing_history import MissingHistory
from denominator.evidence.history import RecordState
from denominator.model import Base, BaseKind, Report
from denominator.render import markdown, render

_FOREIGN_ATTEMPT = "An attempt is open that no `mode: start` step of this job began, so it was not used as the base."
_ONLY_OBJECTS = ("--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc")
_NO_PROMPTS = {"SSH_ASKPASS_REQUIRE": "never", "GCM_INTERACTIVE": "never"}
_FIX = "Give actions/checkout `fetch-depth: 0`, or name a commit that the checkout has in the input `base`."


def start(inputs: ActionInputs, runner: ActionRunner) -> StepResult:
    options = replace(inputs.options, tasks=(), claims=None)
    checkout = Checkout.find(options.folder)
    markers = markers_of(checkout, options.folder, options.environ)
    if markers and (state := record_state(checkout, markers)) is not RecordState.INTACT:
        # A new marker would bless whatever the run has done so far.
        return _started(f"The record of this job's first start was {state}. The check will report that.")
    # A self-hosted runner may still hold the attempt of an earlier job.
    started = start_attempt(options, fresh=not markers)
    attempt = started.attempt
    if not attempt.folder.is_relative_to(checkout.state):
        raise UsageError("the contract's `root` lies in another checkout", "Set `working-directory` to that checkout.")
    runner.export(marker_variable(attempt, checkout, options.folder), "sealed")
    for line in started.details:
        log(line)
    return _started(started.headline)


def check(inputs: ActionInputs, runner: ActionRunner, api: GitHubApi) -> StepResult:
    folder = runner.new_folder()
    options, skipped = with_issues(with_description(inputs.options, folder), api, folder)
    report = _judge(options)
    report = replace(report, checks=(*report.checks, *skipped))
    print(render(report, "text"), end="", flush=True)
    saved = folder / "report.json"
    save(saved, render(report, "json"))
    if inputs.sarif:
        save(inputs.sarif, render(report, "sarif"))
    return StepResult(
        exit_code=report.exit_code,
        verdict=report.verdict.value,
        summary=render(report, "markdown"),
        # The format closes with the verdict, which the text report has given already.
        annotations="".join(f"{line}\n" for line in render(report, "github").split("\n") if line.startswith("::")),
        report=str(saved),
        brief=render(report, "agent"),
        # The folder's name is new in each run, and would make each comment differ from the last.
        comment=markdown.render(report, ROOM).replace(folder.name, "fetched"),
    )


def _started(sentence: str) -> StepResult:
    log(sentence)
    return StepResult(0, "started", f"**detect:** {sentence}\n")


def _judge(options: Options) -> Report:
    checkout = Checkout.find(options.folder)
    markers = markers_of(checkout, options.folder, options.environ)
    options = replace(options, record_state=record_state(checkout, markers) if markers else None)
    if options.base:
        fetched_base(checkout.git, options.base, options.environ)
        return judge_run(options)
    if options.record_state is RecordState.INTACT:
        return judge_run(options)
    base = fetched_base(checkout.git, markers[0].commit if markers else None, options.environ)
    if markers and markers[0].commit:
        base = replace(base, why="the commit at which the lost attempt began")
    if base.kind in (BaseKind.GUESS, BaseKind.NONE):
        if options.record_state is RecordState.DAMAGED:
            Attempts(checkout).clear()
        return judge_run(options)
    if not (checkout.state / OPEN_ATTEMPT).exists() and not markers:
        return judge_run(options)
    # The open attempt may be the agent's own, begun after its work, so the base is named outright.
    report = judge_run(replace(options, base=base.commit))
    return replace(report, base=base, notes=report.notes if markers else (*report.notes, _FOREIGN_ATTEMPT))


def fetched_base(git: Git | None, option: str | None, environ: Mapping[str, str]) -> Base:
    """Raises `UsageError` if the base cannot be had."""
    tried = set()
    while True:
        try:
            return choose_base(git, option, environ)
        except MissingHistory as missing:
            if git is None or missing.fetch in tried:
                raise UsageError(f"{missing.message}, even after `{missing.hint}`", _FIX) from None
            tried.add(missing.fetch)
            log(f"Fetching the base: {missing.hint}")
            if cause := _fetch(git, missing.fetch):
                raise UsageError(f"{missing.message}, and `{missing.hint}` failed: {cause}", _FIX) from None


def _fetch(git: Git, words: tuple[str, ...]) -> str | None:
    """Why it failed, if it did."""
    words = ("fetch", *_ONLY_OBJECTS, *words)
    try:
        done = git.attempt_remote(*words, seconds=limits.FETCH_SECONDS, errors=subprocess.PIPE, **_NO_PROMPTS)
    except subprocess.TimeoutExpired:
        return f"it took more than {limits.FETCH_SECONDS} s"
    return complaint(done.stderr) if done.returncode else None
