"""The real result of each command of a shell line, from the line's status, its structure and its output."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from denominator.evidence.formats.text import without_colour
from denominator.evidence.record import StepRecord
from denominator.evidence.shell import Command, Masking, commands_of, operands
from denominator.evidence.shell.scope import RunScope, runs_tests, scope_of
from denominator.evidence.shell.wrappers import unwrap
from denominator.evidence.transcripts.model import Outcome, ShellCall, Transcript
from denominator.patterns import regex
from denominator.toolchains import (
    all_tools,
    either,
    listed,
)
from denominator.toolchains._summary import Summary, added_up


@dataclass(eq=False, slots=True)
class Execution:
    """One simple command, the `position`-th of its call. It comes from a `transcript` or from a step's `record`."""

    command: Command
    call: ShellCall
    position: int
    is_test: bool
    result: Outcome = Outcome.UNKNOWN
    summary: Summary | None = None
    transcript: Transcript | None = None
    record: StepRecord | None = None

    @property
    def text(self) -> str:
        return " ".join(" ".join(self.command.words).split())

    @property
    def selection(self) -> RunScope:
        return scope_of(self.command.argv) if self.is_test else RunScope()

    @property
    def is_narrow(self) -> bool:
        return self.selection.is_narrow

    @property
    def succeeded(self) -> bool:
        """True too of a test run that exits zero with nothing to run: see `ran_nothing`."""
        return self.result is Outcome.OK

    @property
    def failed(self) -> bool:
        return self.result is Outcome.FAILED

    @property
    def was_started(self) -> bool:
        return self.result is not Outcome.NOT_RUN

    @property
    def ran_nothing(self) -> bool:
        return self.summary is not None and self.summary.ran_nothing

    @property
    def failure_is_masked(self) -> bool:
        return self.failed and self.call.outcome is Outcome.OK


def executions_in(call: ShellCall) -> list[Execution]:
    found = [Execution(command, call, at, is_test) for at, (command, is_test) in enumerate(_parsed(call.line))]
    if call.outcome is Outcome.NOT_RUN:
        for each in found:
            each.result = Outcome.NOT_RUN
        return found
    _share_summaries(found, call)
    for previous, each in zip([None, *found], found, strict=False):
        if each.summary:
            each.result = Outcome.FAILED if each.summary.has_failures else Outcome.OK
        elif call.outcome is Outcome.OK and _decides(each) and not (previous and previous.command.is_tested):
            each.result = Outcome.OK
    if call.outcome is Outcome.FAILED:
        _lay_blame(found, call)
    return found


def may_have_failed(call: ShellCall) -> bool:
    """False if none of its executions failed, which is told without parsing the line."""
    if call.outcome is Outcome.FAILED:
        return True
    lowered = call.output.lower()
    has_word = any(map(lowered.__contains__, _FAILING_WORDS))
    return has_word and any(summary.has_failures for summary in summaries_in(call.output))


def summaries_in(output: str) -> list[Summary]:
    """One for each run, in order. A piecewise runner gets one in all."""
    text = without_colour(output).replace("\r\n", "\n").replace("\r", "\n")
    text = _TASK_PREFIX.sub("", text)
    found = [
        each
        for tool in _PRINTERS
        if tool.summaries and any(map(text.__contains__, tool.hints))
        for each in tool.summaries(text)
    ]
    runners = {summary.runner for _, summary in found}
    echoes = {tool.echoes for tool in _PRINTERS if tool.name in runners}
    summaries = [summary for _, summary in sorted(found) if summary.runner not in echoes]
    if summaries and not summaries[-1].has_failures and any(map(text.__contains__, _SPOILING_WORDS)):
        # What precedes an earlier summary belongs to an earlier run.
        start = sorted(found)[-2][0] if len(summaries) > 1 else 0
        if spoilt := _SPOILS.search(text, start):
            last = summaries[-1]
            summaries[-1] = last._replace(errors=1, text=f"{last.text}; {spoilt[0].strip('! ')[:200]}")
    return summaries


def may_run_checks(command: Command) -> bool:
    """Whether what it prints may come from a check that it started. Git starts the project's hooks."""
    if command.program == "git":
        has_hooks = "".join(operands(command.argv[1:], "-C -c")[:1]) in ("commit", "push")
        return has_hooks and "--no-verify" not in command.argv
    if command.program == "test":
        return bool(command.scripts)  # `bin/test`, and not the shell's own.
    return not (command.program in _RARELY_FAILS or _shows_files(command) or command.program in _QUIET)


def is_only_speaker(each: Execution) -> bool:
    """Whether no other command of its line can have printed a check's result."""
    others = (other for other in executions_in(each.call) if other.position != each.position)
    unpiped = (other for other in others if other.command.argv not in each.command.piped_into)
    return all(_is_plumbing(other, each) and not may_run_checks(other.command) for other in unpiped)


_FAILING_WORDS = ("fail", "timed out", " error", "error:", "errors:", "exceptions", "interrupt", "threshold", ".exit")
_SPOILING_WORDS = ("overage", "!!")
_SPOILS = regex("^" + either(lambda tool: tool.spoils), re.MULTILINE)
_QUIET = frozenset({"rm", "cp", "mv", "touch", "chmod", "ls", "which", "date", "kill"})
_SHOW_FILES = frozenset(
    {"cat", "tail", "head", "grep", "rg", "sed", "awk", "less", "bat", "jq", "find", "diff", "gh", "glab", "curl"}
    | {"echo", "printf", "nl", "cut", "sort", "tmux"}
)
_SHOWING_JOBS = frozenset({"logs", "log", "show", "view", "explain", "get", "search", "history"})
# What task runners and containers put before each line.
_TASK_PREFIX = regex(
    r"^(?:[\w@/.-]{1,80}[: ]test(?::[\w-]{1,40})?: |[\w.-]{1,80}-\d {1,40}\| |\[[a-z\d][\w:-]{0,40}\] )", re.MULTILINE
)
_PRINTERS = [tool for tool in all_tools() if tool.summaries]
# The summaries that each program prints. Any other, such as a task runner, may print any.
_PRINTS = {
    program: tuple(tool.name for tool in _PRINTERS if program in tool.printed_by.split())
    for program in listed(lambda tool: tool.printed_by)
}
_PIECEWISE = {tool.name: tool for tool in _PRINTERS if tool.is_piecewise}
_RARELY_FAILS = frozenset(
    {"cd", "pushd", "popd", "echo", "printf", "export", "set", "unset", "source", ".", "true", ":", "pwd", "mkdir"}
    | {"tail", "head", "tee", "cat", "sort", "wc", "sleep", "clear"}
)
_CRASH = regex(either(lambda tool: tool.crash))
MAY_HOLD_TESTS = "|".join([*sorted(listed(lambda tool: tool.relays)), either(lambda tool: tool.interpreter)])
"""A regular expression for programs, other than shells, whose output may end with a runner's summary."""
_PLAIN = "|".join(map(re.escape, sorted({"git", *_RARELY_FAILS, *_SHOW_FILES, *_QUIET})))
OTHER_PROGRAM = rf"(?:^|&& )(?!(?:{_PLAIN})(?!\S))\w"
"""A regular expression for a line with a program that does more than show or move files, and so may run tests."""


@lru_cache(maxsize=4096)
def _parsed(line: str) -> list[tuple[Command, bool]]:
    return [(command, runs_tests(command.argv)) for command in map(_without_step, commands_of(line))]


def _without_step(command: Command) -> Command:
    """`detect step ID -- CMD` runs CMD, and exits as it does."""
    argv = command.argv
    if argv[:2] != ("detect", "step") or "--" not in argv[:-1]:
        return command
    words = argv[argv.index("--") + 1 :]
    return command._replace(words=words, argv=unwrap(words).argv)


def _decides(each: Execution) -> bool:
    """Whether its failure would be the line's."""
    return not each.command.mask and not each.command.is_tested


def _share_summaries(found: Sequence[Execution], call: ShellCall) -> None:
    tests = [each for each in found if each.is_test]
    if not tests:
        scripts = [each for each in found if may_run_checks(each.command) and not each.command.is_substituted]
        scripts = [each for each in scripts if not any(each.command.argv in o.command.piped_into for o in scripts)]
        # A commit and its push are one piece of work.
        scripts = scripts[:1] if all(each.command.program == "git" for each in scripts) else scripts
        # What an unknown script prints along the way may be expected, so only its last word counts.
        if len(scripts) == 1 and all(each in scripts or _is_plumbing(each, scripts[0]) for each in found):
            scripts[0].summary = next(reversed(summaries_in(call.output)), None)
        return
    left = summaries_in(call.output)
    for kinds in sorted({_PRINTS.get(each.command.program, ()) for each in tests}, reverse=True):
        runs = [each for each in tests if _PRINTS.get(each.command.program, ()) == kinds]
        own = [summary for summary in left if not kinds or summary.runner in kinds]
        left = [summary for summary in left if summary not in own]
        if not own:
            continue
        if len(runs) == 1:
            # Outside a loop, earlier summaries of the same runner are those of runs that its tests started.
            is_looped = "$" in runs[0].text and bool(re.search(r"\bdo\s", call.line))
            own = own[-1:] if kinds and not is_looped else [added_up(own)]
        elif len(own) == 1 and own[0].runner in _PIECEWISE and not own[0].has_failures and call.outcome is Outcome.OK:
            own *= len(runs)
        for each, summary in zip(runs, own[-len(runs) :], strict=False):
            each.summary = summary if _is_whole(summary, each) else None


def _is_plumbing(each: Execution, script: Execution) -> bool:
    command = each.command
    is_quiet = command.program in ("echo", "printf") or command.is_substituted or not _shows_files(command)
    return is_quiet or command.argv in script.command.piped_into


def _shows_files(command: Command) -> bool:
    """It prints what was written before, which may be the summary of an old run."""
    if command.program == "git":
        return not {"show", "diff", "grep", "blame"}.isdisjoint(command.argv[1:4])
    return command.program in _SHOW_FILES or not _SHOWING_JOBS.isdisjoint(command.argv[1:3])


def _is_whole(summary: Summary, each: Execution) -> bool:
    """A part of a piecewise report shows a failure, but not that all passed or that nothing ran."""
    if summary.runner not in _PIECEWISE or summary.has_failures:
        return True
    output = each.call.output
    filters = [argv for argv in each.command.piped_into if argv and argv[0] not in ("tee", "cat")]
    if each.call.lost_its_end or each.call.is_running:
        return False
    for argv in filters:
        limit = re.search(r"\d{1,9}", " ".join(argv[1:]))
        is_cut = output.strip().count("\n") + 1 >= (int(limit[0]) if limit else 10)
        if argv[0] == "tail" and summary.ran_nothing:
            is_only_the_end = _PIECEWISE[summary.runner].is_only_the_end
            if is_cut or (is_only_the_end and is_only_the_end(output, summary)):
                return False
        elif (argv[0] == "head" and is_cut) or (
            argv[0] in ("grep", "rg")
            and not re.search(r"(?i)fail|result|-v|build|tests run|executed|suite", " ".join(argv))
        ):
            return False
    return True


def _lay_blame(found: Sequence[Execution], call: ShellCall) -> None:
    """The line failed: one deciding command did, those before it succeeded, and those after it never started."""
    last_seen = max((each.position for each in found if each.summary), default=0)
    deciding = [each for each in found if _decides(each)]
    for each in deciding:
        if each.position < last_seen and not each.summary:
            each.result = Outcome.OK
    remaining = [each for each in deciding if each.position >= last_seen]
    named = [each for each in remaining if each.failed or _complained(each, call.output)]
    suspects = named[:1] or [each for each in remaining if each.command.program not in _RARELY_FAILS] or remaining[-1:]
    suspects = [each for each in suspects if not each.summary or each.failed or each.ran_nothing] or suspects
    if suspects and suspects[0].ran_nothing:
        suspects = suspects[:1]
    # A runner that starts prints a summary, so one that printed none was not reached.
    silent = next((each for each in suspects[1:] if _would_be_heard(each)), None)
    suspects = suspects[: suspects.index(silent)] if silent else suspects
    if not suspects:
        return
    for each in remaining:
        if each.position < suspects[0].position:
            each.result = Outcome.OK
    if len(suspects) == 1:
        suspects[0].result = Outcome.FAILED
    elif not silent:
        # It failed or was not reached. Either way it did not succeed, and it is not known to have failed.
        suspects[-1].result = Outcome.NOT_RUN
    for each in found[silent.position if silent else suspects[-1].position + 1 :]:
        each.result = Outcome.NOT_RUN


def _complained(each: Execution, output: str) -> bool:
    program = re.escape(each.command.program)
    complaint = r".{0,300}(?:[Nn]o such file|can't cd)" if program == "cd" else "(?:command )?not found"
    return bool(re.search(rf"\b{program}: {complaint}", output[-2000:]))


def _would_be_heard(each: Execution) -> bool:
    command = each.command
    is_diverted = any(">" in r.operator and not r.operator.endswith("&") for r in command.redirects)
    is_hidden = is_diverted or each.call.lost_its_end or (command.mask and command.mask.how is Masking.BACKGROUND)
    return (
        command.program in _PRINTS
        and each.is_test
        and not (each.summary or is_hidden or _CRASH.search(each.call.output))
    )
