"""An execution as a run of one kind of check: by its name, by what it printed, and by what the project's tasks call."""

from __future__ import annotations

import posixpath
import re
from dataclasses import replace
from functools import lru_cache

from denominator.evidence.shell import Command, commands_of, gaps_of
from denominator.evidence.shell.checks import build_of, check_of, mention_of
from denominator.evidence.shell.executions import (
    MAY_HOLD_TESTS,
    OTHER_PROGRAM,
    Execution,
    executions_in,
    is_only_speaker,
    may_run_checks,
    summaries_in,
)
from denominator.evidence.shell.hosts.tasks import texts_run_by
from denominator.evidence.shell.outputs import (
    echoed_lines,
    echoed_result,
    ended_well,
    hook_names,
    hook_results,
    printed_result,
    shows_failure,
    shows_result,
    tools_heard_in,
    was_missing,
)
from denominator.evidence.transcripts.model import Outcome
from denominator.patterns import regex
from denominator.plugin.run import Run
from denominator.plugin.transcripts import local_path, transcripts_of
from denominator.toolchains import CheckKind, Tool, either, listed


def run_of_check(run: Run, each: Execution, kind: CheckKind) -> Execution | None:
    """It, with the result of that check alone, or None if it runs none. One that was not installed has not run."""
    return run.once(_run_of_check, each, kind)


def may_run_check(kind: CheckKind) -> str:
    """A regular expression for the lines in which `run_of_check` may find one."""
    builds = ["build|compile|test", either(lambda tool: tool.builds), *sorted(listed(lambda tool: tool.builders))]
    own = "|".join(builds) if kind is CheckKind.BUILD else mention_of(kind)
    if kind is CheckKind.TEST:
        own += f"|{OTHER_PROGRAM}"
    scripts = "|".join(map(re.escape, sorted(listed(lambda tool: tool.module_suffix))))
    return (
        rf"{own}|{MAY_HOLD_TESTS}|sh\b|{scripts}|git (?:-[Cc] \S+ )*(?:commit|push)|pre-commit|prek|\./|bin/|scripts?/"
    )


def programs_run_by(run: Run, each: Execution) -> str:
    """Its own text and that of the commands which it is known to have started."""
    heard = [tool.singled_out for tool, _ in run.once(_heard, each)]
    hooks = hook_names(each.call.output) if _may_run_hooks(each.command) else ()
    return "\n".join([each.text, *(" ".join(command.argv) for command in run.once(_inner, each)), *hooks, *heard])


_TASK_RUNNERS = listed(lambda tool: tool.delegates)
_READERS = frozenset({"cat", "tail", "head", "grep"})
_PRINTERS = _READERS | {"echo", "printf", "cd", "dirname", "set", "exit", "true", "sleep"}
_TAKE_PATHS = _PRINTERS | {"ls", "rm", "mkdir", "cp", "mv", "find", "du", "tree", "git", "rg"}
_TASK_OF_KIND = {
    kind: regex(rf"(?:\w+[:-])?(?:{name})")
    for kind, name in ((CheckKind.LINT, "lint"), (CheckKind.TYPES, "type-?check"), (CheckKind.BUILD, "build"))
}
_DEEPEST_TASK = 4
_MOST_COMMANDS = 200


def _run_of_check(run: Run, each: Execution, kind: CheckKind) -> Execution | None:
    if (each.summary or _is_test_script(each.command)) and _only_prints(run, each):
        return None
    kinds = _kinds(run, each)
    if not each.summary and _may_run_hooks(each.command) and (hooked := hook_results(each.call.output).get(kind)):
        return replace(each, result=hooked)
    if kind not in kinds:
        # Tests that pass were built first. Tests that fail say nothing about the build.
        has_passed_tests = each.is_test and each.succeeded and CheckKind.TEST in kinds
        return each if kind is CheckKind.BUILD and has_passed_tests else None
    result = _result(each, kind, kinds)
    return each if result is each.result else replace(each, result=result)


def _result(each: Execution, kind: CheckKind, kinds: set[CheckKind]) -> Outcome:
    output = each.call.output
    if each.call.outcome is Outcome.NOT_RUN or was_missing(each):
        return Outcome.NOT_RUN
    if each.result is Outcome.UNKNOWN and (echoed := echoed_result(each)) is not Outcome.UNKNOWN:
        each = replace(each, result=echoed)
        if each.succeeded:
            return echoed
    is_whole = not kinds - {kind} or (_named(each.command) >= kinds and kind is not CheckKind.TEST)
    if kind is CheckKind.TEST:
        if each.result is Outcome.UNKNOWN and _is_task(each.command) and ended_well(each):
            is_only_task = sum(_is_task(other.command) for other in executions_in(each.call)) == 1
            return Outcome.OK if is_only_task and "FAIL" not in output else each.result
        if not each.failed or (each.summary and each.summary.has_failures):
            return each.result
        # A task that does more than test may have failed at something else.
        is_other = any(shows_failure(output, other) for other in kinds - {kind})
        return Outcome.UNKNOWN if is_other or (not each.is_test and (each.summary or not is_whole)) else each.result
    if kind is CheckKind.BUILD and each.is_test and "test" in each.command.argv and not shows_failure(output, kind):
        # It builds on the way to its tests. If those fail, that says nothing of the build.
        return Outcome.UNKNOWN if each.failed else each.result
    is_own = kind in _named(each.command)
    if each.failed and (is_whole or is_own):
        return each.result
    if each.succeeded and (not each.summary or (each.call.outcome is Outcome.OK and not each.command.mask)):
        return each.result if is_own or not shows_failure(output, kind) else Outcome.FAILED
    is_alone = (is_whole or is_own) and sum(bool(_named(other.command)) for other in executions_in(each.call)) <= 1
    printed = printed_result(each, kind, is_alone)
    return each.result if printed is Outcome.UNKNOWN and not each.was_started else printed


def _kinds(run: Run, each: Execution) -> set[CheckKind]:
    inner = {kind for command in run.once(_inner, each) for kind in _named(command)}
    inner |= {kind for _, kind in run.once(_heard, each)}
    own = _named(each.command) - {CheckKind.TEST}
    is_vague = each.is_test and _is_task(each.command) and "check" in each.command.argv
    if is_vague and not inner and each.transcript and run.once(_was_seen_to_lint, each.command.argv):
        inner = {CheckKind.LINT}
    # A task called `check` is taken for tests only until it is seen to run something else.
    if each.summary or (each.is_test and (not inner or "test" in each.text.lower() or not _is_task(each.command))):
        own.add(CheckKind.TEST)
    return own | inner | ({CheckKind.TEST} if _is_test_script(each.command) and not inner else set())


def _is_test_script(command: Command) -> bool:
    """As `bin/test` and `script/run-tests`, whose names have no suffix."""
    return any(re.fullmatch(r"(?!(?:/usr)?/bin/).*/(?:run[-_]?)?tests?", path) for path in command.scripts)


def _heard(run: Run, each: Execution) -> list[tuple[Tool, CheckKind]]:
    """The checkers whose closing words a task or a shell script printed, where nothing else in its line could have."""
    may_start_them = each.command.program.endswith("sh") or _is_task(each.command)
    is_own = bool(each.call.output) and may_start_them and is_only_speaker(each)
    return tools_heard_in(each.call.output, failing=not each.succeeded) if is_own else []


def _was_seen_to_lint(run: Run, argv: tuple[str, ...]) -> bool:
    """A task is the same all session, so one run's output tells what another's filter hides."""
    text = " ".join(argv)
    outputs = [call.output for log in transcripts_of(run) for call in log.calls if text in call.line]
    return any(shows_result(each, CheckKind.LINT) for each in outputs) and not any(map(summaries_in, outputs))


def _may_run_hooks(command: Command) -> bool:
    return command.program in ("git", "pre-commit", "prek", *_TASK_RUNNERS) and may_run_checks(command)


def _is_task(command: Command) -> bool:
    return command.program in _TASK_RUNNERS


def _may_delegate(command: Command) -> bool:
    """A checker that is called by name starts no other, and what looks like an echo is a quoted line of source."""
    is_script = command.program.endswith("sh")
    return _is_task(command) or (may_run_checks(command) and (is_script or not _named(command)))


def _named(command: Command) -> set[CheckKind]:
    return _named_by(command.argv)


@lru_cache(maxsize=4096)
def _named_by(words: tuple[str, ...]) -> set[CheckKind]:
    """A linter that fixes what it can, by a flag or as the task `lint:fix`, still reports the rest."""
    argv = [re.sub(r"(?<=lint)[-:_]fix$", "", word) for word in words if word not in ("--fix", "--write")] or words
    kinds = {check.kind for check in (check_of(argv), build_of(argv)) if check}
    if words[0] in _TASK_RUNNERS:
        # `make lint build`, `npm run web:lint`
        return kinds | {kind for word in argv[1:] for kind, task in _TASK_OF_KIND.items() if task.fullmatch(word)}
    # `mkdocs build`, `yaml-lint`
    names = [*argv[1:2], *(["lint"] if words[0].endswith("lint") else [])] if words[0] not in _TAKE_PATHS else []
    return kinds or {kind for kind in _TASK_OF_KIND if kind.value in names}


def _folder(run: Run, each: Execution) -> str | None:
    start = posixpath.join(each.call.folder, each.command.folder) or "."
    return local_path(run, each.transcript, start) if each.transcript else start


def _only_prints(run: Run, each: Execution) -> bool:
    """Whether it is a script or a task of the project that starts nothing, and shows a file or a summary of its own."""
    # Of a Makefile, the lines that may fail are not read.
    if each.command.program == "make" or not _may_delegate(each.command) or (folder := _folder(run, each)) is None:
        return False
    text = "\n".join(texts_run_by(each.command, run.after, folder))
    commands = commands_of(text)
    programs = {command.program for command in commands}
    if not programs <= _PRINTERS or not all(command.is_sure for command in commands) or gaps_of(text):
        return False
    return bool(programs & _READERS or (each.summary.text in text if each.summary else programs))


def _inner(run: Run, each: Execution) -> list[Command]:
    if not _may_delegate(each.command):
        return []
    folder = _folder(run, each)
    found = list(run.once(_called, each.command.argv, each.command.scripts, folder)) if folder is not None else []
    if lines := echoed_lines(each.call.output):
        starters = [other for other in executions_in(each.call) if _may_delegate(other.command)]
        # Of several, only a hook's lines cannot be told from the names.
        if len(starters) == 1 or [o.position for o in starters if not _named(o.command)][:1] == [each.position]:
            found += [command for line in lines for command in commands_of(line) if not command.mask]
    return found


def _called(run: Run, argv: tuple[str, ...], scripts: tuple[str, ...], folder: str) -> list[Command]:
    """The commands of the project's task or script whose failure would be its own."""
    found: list[Command] = []
    level = [(Command(argv, argv, scripts, 1, 1), folder)]
    for _ in range(_DEEPEST_TASK):
        level = [
            (inner, posixpath.join(place, inner.folder))
            for command, place in level
            for text in texts_run_by(command, run.after, place)
            for inner in commands_of(text, errexit=True)
            if not inner.mask
        ][:_MOST_COMMANDS]
        found += [command for command, _ in level]
    return found
