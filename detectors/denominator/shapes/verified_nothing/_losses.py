"""The ways in which a command's exit status is lost."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from denominator.api import Command, Masking, Snippet, regex, toolchains

# Programs whose success says nothing about the text that passes through them.
PASSIVE = frozenset(
    {"tee", "tail", "head", "cat", "sed", "sort", "uniq", "cut", "tr", "wc", "less", "more", "column", "ts", "true"}
    | {"xcpretty", "xcbeautify", "echo", "printf", ":", "exit", "cd", "set", "sleep", "exec", "trap"}
)
_LENIENT_FLAG = regex(toolchains.either(lambda tool: tool.lenient), re.IGNORECASE)
_RERUNS = toolchains.listed(lambda tool: tool.reruns)
_PICKS_FEW_TESTS = regex(r"related|--(?:findRelatedTests|changed\w*|onlyChanged|only-changed|shard|affected)\b.*")


class Cause(Enum):
    """Where the reason for a lost failure is written."""

    SHELL = auto()
    SETTING = auto()
    FLAG = auto()


class Loss(NamedTuple):
    """`clause` ends the sentence "`the check` …". `doubt` says why a failure may be noticed after all."""

    cause: Cause
    clause: str
    line: int
    doubt: str = ""
    how: Masking | None = None


def is_dropped(command: Command) -> bool:
    """Whether a fallback such as `|| true`, or a pipe to `tee`, takes the place of its status."""
    is_masked = command.mask == (Masking.PIPE, "tee") or (command.mask and command.mask[0] is Masking.FALLBACK)
    return bool(is_masked or command.is_only_told) and not command.is_substituted


def excused(snippet: Snippet) -> Loss | None:
    excuse = snippet.excuse
    return Loss(Cause.SETTING, f"cannot fail: {excuse[0]} discards its exit status", excuse[1]) if excuse else None


def flagged(command: Command, line: int) -> Loss | None:
    for flag in filter(_LENIENT_FLAG.fullmatch, command.argv):
        if not re.search("no-?tests", flag, re.IGNORECASE):
            return Loss(Cause.FLAG, f"cannot fail: `{flag}` makes it exit 0 whatever it finds", line)
        if not any(map(_PICKS_FEW_TESTS.fullmatch, command.argv)) and not command.mask:
            return Loss(Cause.FLAG, f"passes when it finds no tests, because of `{flag}`", line)
    return None


def masked(command: Command, line: int) -> Loss | None:
    if command.is_only_told:
        return Loss(Cause.SHELL, "cannot fail: the `if` around it only prints its failure", line, "it may only inform")
    if not command.mask:
        return None
    how, by = command.mask
    doubt = ""
    if command.is_read_too_late:
        return Loss(Cause.SHELL, f"cannot fail: `$?` is read after `|| {by}`, so it is always 0", line, how=how)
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
    return argv[0] in PASSIVE


def doubt_of(command: Command, loss: Loss, later: Sequence[Command], snippet: Snippet) -> str:
    if not command.is_sure:
        return "the script could not be read in full"
    if snippet.may_inherit_options and loss.how in (Masking.PIPE, Masking.LATER_COMMAND, Masking.EXIT_ZERO):
        return "a file that this one includes may set the shell's options"
    saved = {redirect.target for redirect in command.redirects if redirect.writes_file}
    saved.update(word for argv in command.piped_into if argv[:1] == ("tee",) for word in argv[1:] if word[:1] != "-")
    saved.update(word.partition("=")[2] for word in command.argv if re.match(r"--(?:junit|output|report).*=.", word))
    for each in later:
        is_reader = each.program not in PASSIVE and each.program not in ("rm", "mv", "cp") and not each.mask
        if is_reader and (files := saved & {*each.argv, *(redirect.target for redirect in each.redirects)}):
            return f"`{each.program}` may judge {min(files)} instead"
        if not _RERUNS.isdisjoint(each.argv) and not each.mask:
            return "its failures are run again"
    return ""
