"""What becomes of a failure: whether the commands after it pass it on, look at it, or lose it."""

from __future__ import annotations

import re
from typing import NamedTuple

from denominator.evidence.shell import Mask, Masking
from denominator.evidence.shell.syntax import Pipeline, ShellStatement, Stage, statements
from denominator.languages._tree_sitter import Raw, text_of
from denominator.patterns import regex

_HARMLESS = frozenset({"true", ":", "echo", "printf", "cat", "tail", "head", "ls", "sleep", "warn", "warning"})
_FUNCTION = regex(r"\bfunction +([\w-]+)|(?<![\w-])([\w-]+) *\(\)")
_FUNCTION_OPENING = 120
_STATUS = regex(r"\$\{?\?|PIPESTATUS|pipestatus")
_KEEPS_STATUS = regex(r"(?:local |declare )?(\w+)=\S*")
_DECIDES = regex(r"\b(?:exit|return|break|continue|touch|false)\b|(?:^|[\s;{])\w+=|>>")


class Fate(NamedTuple):
    """With neither, the failure becomes the exit status of the whole text."""

    mask: Mask | None = None
    is_tested: bool = False
    is_read_too_late: bool = False


TESTED = Fate(is_tested=True)


def masked(how: Masking, by: str = "") -> Fate:
    return Fate(Mask(how, by))


def in_list(pipelines: list[Pipeline], last: Fate, early: Fate, exiting: Fate) -> list[Fate]:
    """The fate of each pipeline of an `&&`/`||` list.

    `last` is the last one's, `early` that of a failure which skips the rest, `exiting` that of a failing `exit`.
    """
    fates, fate, later_decides = [last], early, False
    for following in pipelines[:0:-1]:
        decides = any(_DECIDES.search(text_of(stage.node)) for stage in following.stages if not _is_program(stage))
        if following.after == "||":
            fate = _handled(following, exiting, later_decides)
        elif decides and fate.mask:
            fate = TESTED
        later_decides = later_decides or (decides and following.after == "&&")
        fates.append(fate)
    return fates[::-1]


def before(following: ShellStatement, exiting: Fate) -> Fate:
    """The fate of a failure that does not stop the script, given the statement after it."""
    words = following.pipelines[0].stages[0].words if following.pipelines else []
    if words in (["exit"], ["return"], ["exit", "$?"], ["return", "$?"]):
        return exiting
    if words == ["exit", "0"]:
        return masked(Masking.EXIT_ZERO)
    return masked(Masking.LATER_COMMAND, words[0] if words else "")


def only_tells(condition: list[Raw], branches: list[Raw]) -> bool:
    """Whether an `if` answers the failure of its one command with a message, and keeps no note of a success."""
    tested = [pipeline for each in statements(condition) for pipeline in each.pipelines]
    if len(tested) != 1 or len(tested[0].stages) != 1 or any(each.type == "elif_clause" for each in branches):
        return False
    then = [each for each in branches if each.type != "else_clause"]
    otherwise = [part for each in branches if each.type == "else_clause" for part in each.children]
    failed, passed = (then, otherwise) if tested[0].is_negated else (otherwise, then)
    stages = [stage for each in statements(failed) for pipeline in each.pipelines for stage in pipeline.stages]
    return bool(stages) and all(map(_is_harmless, stages)) and not any(_DECIDES.search(text_of(e)) for e in passed)


class StatusReaders:
    """Knows which statements of a script put the status before them to use. Printing it is no use."""

    def __init__(self, script: str) -> None:
        has_any = bool(_STATUS.search(script))
        lines = [line for line in script.split("\n") if not _only_prints(line)] if has_any else []
        self._used = {name for line in lines for name in re.findall(r"\w+" if "((" in line else r"\$\{?(\w+)", line)}
        # A function starts with its caller's last status.
        self._functions = {
            found[1] or found[2]
            for found in (_FUNCTION.finditer(script) if has_any else ())
            if _STATUS.search(script, found.end(), found.end() + _FUNCTION_OPENING)
        }

    def __contains__(self, statement: ShellStatement) -> bool:
        text = text_of(statement.node)
        if text.partition(" ")[0] in self._functions:
            return True
        if not _STATUS.search(text.partition("\n")[0]) or _only_prints(text) or text in ("exit $?", "return $?"):
            return False
        kept = _KEEPS_STATUS.fullmatch(text)
        return not kept or kept[1] in self._used


def _only_prints(text: str) -> bool:
    return bool(re.fullmatch(r"\s*(?:echo|printf)\b[^>|;&]*", text)) and "::set-output" not in text


def _is_program(stage: Stage) -> bool:
    return bool(stage.words) and stage.words[0] not in ("exit", "return", "break", "continue", "touch", "false")


def _handled(handler: Pipeline, exiting: Fate, later_decides: bool) -> Fate:
    stages = handler.stages
    if stages[0].node.type in ("compound_statement", "subshell"):
        inner = statements(stages[0].node.children)
        stages = [stage for statement in inner for pipeline in statement.pipelines for stage in pipeline.stages]
    if stages and all(map(_is_harmless, stages)) and not later_decides:
        last = stages[-1].words
        return masked(Masking.FALLBACK, " ".join(last[: 2 if last[0] in ("exit", "return") else 1]))
    ends_script = bool(stages) and stages[-1].words[:1] == ["exit"] and stages[-1].words[1:] != ["0"]
    return exiting if ends_script and handler.stages[0].node.type != "subshell" else TESTED


def _is_harmless(stage: Stage) -> bool:
    if not stage.words or any(redirect.writes_file for redirect in stage.redirects):
        return False
    return stage.words[0].rpartition("/")[2] in _HARMLESS or stage.words in (["exit", "0"], ["return", "0"])
