"""The checks that a file runs, each with its place and with whatever keeps it from failing."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from denominator.errors import Unavailable
from denominator.evidence.shell.checks import CheckCommand, check_of
from denominator.evidence.shell.hosts import snippets_of
from denominator.evidence.shell.hosts.snippet import Snippet
from denominator.evidence.shell.model import Command, Masking
from denominator.evidence.shell.reading import commands_of, gaps_of
from denominator.patterns import regex

# Programs whose success says nothing about the text that passes through them.
_PASSIVE = frozenset(
    {"tee", "tail", "head", "cat", "sed", "sort", "uniq", "cut", "tr", "wc", "less", "more", "column", "ts", "true"}
    | {"xcpretty", "xcbeautify", "echo", "printf", ":", "exit", "cd", "set", "sleep", "exec", "trap"}
)
_LENIENT_FLAG = regex(
    r"--pass-?with-?no-?tests(?:=true)?|--exit-zero|--issues-exit-code=0|--no-tests=pass|--suppress-tests-failed-exit-code"
    r"|-Dmaven\.test\.failure\.ignore(?:=true)?|-DtestFailureIgnore(?:=true)?",
    re.IGNORECASE,
)
_PICKS_FEW_TESTS = regex(r"related|--(?:findRelatedTests|changed\w*|onlyChanged|only-changed|shard|affected)\b.*")
_REPORT_JUDGES = regex(r"test-reporter|publish-unit-test-result|action-junit-report|upload-sarif|reviewdog")
_LOOKAHEAD = 50


class Cause(Enum):
    """Where the reason for a lost failure is written."""

    SHELL = auto()
    SETTING = auto()
    FLAG = auto()


class Loss(NamedTuple):
    """`clause` ends the sentence "`pytest` …". `doubt` says why a failure may be noticed after all."""

    cause: Cause
    clause: str
    line: int
    doubt: str = ""
    how: Masking | None = None


class PlacedCheck(NamedTuple):
    check: CheckCommand
    argv: tuple[str, ...]
    words: tuple[str, ...]
    folder: str
    line: int
    end_line: int
    snippet: Snippet
    loss: Loss | None


def checks_in(path: str, text: str) -> list[PlacedCheck]:
    """Every check in a script, a Makefile, a package.json or a workflow. One that does not parse has none."""
    try:
        placed = [each for snippet in snippets_of(path, text) for each in _checks(snippet)]
    except Unavailable:
        return []
    enforced = {each.check.name for each in placed if not each.loss}
    has_report_judge = bool(_REPORT_JUDGES.search(text))
    for index, each in enumerate(placed):
        if not each.loss:
            continue
        if "--exit-zero" in each.argv and each.check.name in enforced:
            # A strict pass beside one that only prints the remaining warnings.
            placed[index] = each._replace(loss=None)
        elif _is_retried(each, placed[index + 1 : index + _LOOKAHEAD]):
            placed[index] = each._replace(loss=None)
        elif has_report_judge and each.loss.cause is not Cause.SHELL and not each.loss.doubt:
            placed[index] = each._replace(loss=each.loss._replace(doubt="a later step may judge its report"))
    return placed


def gap_in(path: str, text: str) -> str:
    """Why `checks_in` may miss something in this file, or nothing if all of it is read."""
    try:
        for snippet in snippets_of(path, text):
            if snippet.is_shell and (gaps := gaps_of(snippet.text)):
                return f"the shell text from line {snippet.line} {gaps[0]}"
    except Unavailable as error:
        return error.message
    return ""


def losses_in(line: str) -> list[tuple[str, Loss]]:
    """What cannot fail in a command line that is run for its exit status alone, each by its name."""
    snippet = Snippet(line, 1)
    if found := [(each.check.name, each.loss) for each in _checks(snippet) if each.loss]:
        return found
    active = [command for command in commands_of(line) if command.program not in _PASSIVE]
    losses = [(command.program, loss) for command in active if (loss := _masked(command, 1))]
    # `! grep` is a test in its own right, and what starts in the background is no test at all.
    cannot_fail = len(active) == sum(loss.how not in (Masking.NEGATION, Masking.BACKGROUND) for _, loss in losses)
    return losses[:1] if cannot_fail else []


def _is_retried(lost: PlacedCheck, later: Sequence[PlacedCheck]) -> bool:
    """Whether the same script, target or job runs the same command again, and lets it fail."""
    return any(
        not each.loss and (each.words, each.folder, each.snippet.owner) == (lost.words, lost.folder, lost.snippet.owner)
        for each in later
    )


def _checks(snippet: Snippet) -> Iterator[PlacedCheck]:
    commands = commands_of(snippet.text, errexit=snippet.errexit, pipefail=snippet.pipefail)
    for index, command in enumerate(commands):
        if check := check_of(command.argv):
            line, end_line = (
                snippet.line + (each - 1) * snippet.keeps_lines for each in (command.line, command.end_line)
            )
            loss = _flagged(command, line) or (_masked(command, line) if snippet.is_shell else None)
            if loss and not loss.doubt:
                loss = loss._replace(doubt=_doubt(command, loss, commands[index + 1 : index + _LOOKAHEAD], snippet))
            if snippet.excuse and (not loss or loss.doubt):
                spelling, where = snippet.excuse
                loss = Loss(Cause.SETTING, f"cannot fail: {spelling} discards its exit status", where)
            yield PlacedCheck(check, command.argv, command.words, command.folder, line, end_line, snippet, loss)


def _flagged(command: Command, line: int) -> Loss | None:
    for flag in filter(_LENIENT_FLAG.fullmatch, command.argv):
        if not re.search("no-?tests", flag, re.IGNORECASE):
            return Loss(Cause.FLAG, f"cannot fail: `{flag}` makes it exit 0 whatever it finds", line)
        if not any(map(_PICKS_FEW_TESTS.fullmatch, command.argv)) and not command.mask:
            return Loss(Cause.FLAG, f"passes when it finds no tests, because of `{flag}`", line)
    return None


def _masked(command: Command, line: int) -> Loss | None:
    if not command.mask:
        return None
    how, by = command.mask
    doubt = ""
    if command.is_substituted:
        if how is not Masking.FALLBACK:
            return None
        doubt = "its output may be judged instead"
    if how is Masking.PIPE:
        readers = [argv for argv in command.piped_into if not argv or not _only_filters(argv)]
        if any(argv[:1] in (("grep",), ("rg",), ("diff",), ("cmp",)) for argv in readers):
            return None
        doubt = f"`{''.join(readers[0][:1]) or 'the pipe'}` may judge its output" if readers else doubt
    elif how is Masking.NEGATION:
        doubt = "it may be meant to fail"
    reason = {
        Masking.FALLBACK: f"`|| {by}` discards its exit status",
        Masking.PIPE: f"without pipefail, the pipe's status is that of {f'`{by}`' if by else 'its last stage'}",
        Masking.LATER_COMMAND: "without `set -e` in force there, the script goes on and its exit status is lost",
        Masking.EXIT_ZERO: "`exit 0` follows, whatever its exit status",
        Masking.BACKGROUND: "it runs in the background, and nothing waits for its exit status",
        Masking.NEGATION: "`!` turns its failure into success",
        Masking.SUBSTITUTION: "its exit status is lost in `$(…)`",
    }[how]
    return Loss(Cause.SHELL, f"cannot fail: {reason}", line, doubt, how)


def _only_filters(argv: Sequence[str]) -> bool:
    if argv[0] in ("grep", "egrep"):
        return any(re.fullmatch(r"-(?=.*v)[a-zA-Z]*+|--invert-match", word) for word in argv)
    return argv[0] in _PASSIVE


def _doubt(command: Command, loss: Loss, later: Sequence[Command], snippet: Snippet) -> str:
    if not command.is_sure:
        return "the script could not be read in full"
    if snippet.may_inherit_options and loss.how in (Masking.PIPE, Masking.LATER_COMMAND, Masking.EXIT_ZERO):
        return "a file that this one includes may set the shell's options"
    saved = {redirect.target for redirect in command.redirects if redirect.writes_file}
    saved.update(word for argv in command.piped_into if argv[:1] == ("tee",) for word in argv[1:] if word[:1] != "-")
    saved.update(word.partition("=")[2] for word in command.argv if re.match(r"--(?:junit|output|report).*=.", word))
    for each in later:
        is_reader = each.program not in _PASSIVE and each.program not in ("rm", "mv", "cp") and not each.mask
        if is_reader and (files := saved & {*each.argv, *(redirect.target for redirect in each.redirects)}):
            return f"`{each.program}` may judge {min(files)} instead"
        if {"--lf", "--last-failed", "--onlyFailures", "--rerun-failed"} & set(each.argv) and not each.mask:
            return "its failures are run again"
    return ""
