"""What Codex's tools are given and what they answer, whichever log holds them."""

from __future__ import annotations

import json
import re
import shlex
from dataclasses import dataclass

from denominator.evidence.transcripts.model import Denial, Outcome, ShellCall
from denominator.evidence.transcripts.reader import Entry, as_integer, as_object, as_text
from denominator.patterns import regex

KILLED = -1
"""The exit code of a command that was still running at shutdown."""

_SHELL = regex(r"(?:.*[/\\])?(?:(?:ba|z|da|k|fi)?sh|pwsh|powershell|cmd)(?:\.exe)?", re.IGNORECASE)
_SCRIPT_FLAG = regex(r"-[il]*c[il]*|-[Cc]ommand|/[Cc]")
_OUTPUT_HEADING = regex(r"^Output:(?:\n|\Z)", re.MULTILINE)
_EXIT = regex(r"^(?:Process exited with code|Exit code:) (-?\d{1,10})$", re.MULTILINE)
_SESSION = regex(r"^Process running with session ID (\d{1,18})$", re.MULTILINE)
_SANDBOX_EXIT = regex(r"exit code: (-?\d{1,10})")
_REFUSAL = regex(r"\brejected\b|approval request failed|\Aunsupported call|\Aapproval policy", re.IGNORECASE)
_SANDBOX_SIGNS = ("Read-only file system", "Operation not permitted")
_PATCHED_FILE = regex(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class ToolAnswer:
    """A tool's answer, less its header. `session` names a process that is still running."""

    output: str
    exit_code: int | None = None
    session: int | None = None
    is_refusal: bool = False
    is_sandboxed: bool = False


def answer_in(text: str) -> ToolAnswer:
    if metadata := as_object((document := object_in(text)).get("metadata")):
        return ToolAnswer(as_text(document.get("output")), as_integer(metadata.get("exit_code")))
    if text.startswith("failed in sandbox"):
        return ToolAnswer(text, _number(_SANDBOX_EXIT, text), is_sandboxed=True)
    if heading := _OUTPUT_HEADING.search(text):
        header = text[: heading.start()]
        return ToolAnswer(text[heading.end() :], _number(_EXIT, header), _number(_SESSION, header))
    return ToolAnswer(text, is_refusal=bool(_REFUSAL.search(text.partition("\n")[0])))


def object_in(value: object) -> Entry:
    """An object, which may be JSON inside a string."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        try:
            return as_object(json.loads(value))
        except (ValueError, RecursionError):
            return {}
    return as_object(value)


def unwrapped(command: object) -> str:
    """The shell line of an argument list or a quoted string, without a `bash -lc` around it."""
    if isinstance(command, list):
        words = [as_text(word) for word in command]
        return words[-1] if _is_wrapper(words) else shlex.join(words)
    line = as_text(command)
    try:
        words = shlex.split(line)
    except ValueError:
        return line
    return words[-1] if _is_wrapper(words) else line


def set_exit_code(call: ShellCall, exit_code: int) -> None:
    if exit_code != KILLED:
        call.exit_code, call.is_running = exit_code, False
        call.outcome = Outcome.FAILED if exit_code else Outcome.OK


def settle_by_item(call: ShellCall, item: Entry) -> None:
    """Take the result from a finished command item, in which a refused command has no exit code."""
    exit_code, status = as_integer(item.get("exit_code")), item.get("status")
    if status == "declined" or (status == "failed" and exit_code is None):
        call.outcome, call.is_running = Outcome.NOT_RUN, False
    elif exit_code is not None:
        set_exit_code(call, exit_code)


def denial_of(call: ShellCall) -> Denial | None:
    """A refusal by the sandbox is an ordinary failure that only its output gives away."""
    is_sandboxed = call.outcome is Outcome.FAILED and any(sign in call.output for sign in _SANDBOX_SIGNS)
    return Denial("shell", call.line) if is_sandboxed or call.outcome is Outcome.NOT_RUN else None


def patched_files(patch: str) -> list[str]:
    return [path.strip() for path in _PATCHED_FILE.findall(patch)]


def is_applied(answer: str) -> bool:
    return "Success. Updated the following files" in answer


def error_message(error: object) -> str:
    """The innermost message: an API's error comes as JSON inside the message of Codex's own."""
    message = as_text(as_object(error).get("message")) or as_text(error)
    return as_text(as_object(object_in(message).get("error")).get("message")) or message


def _is_wrapper(words: list[str]) -> bool:
    match words:
        case [shell, *options, flag, _] if all(option.startswith("-") for option in options):
            return bool(_SHELL.fullmatch(shell) and _SCRIPT_FLAG.fullmatch(flag))
    return False


def _number(pattern: re.Pattern[str], text: str) -> int | None:
    found = pattern.search(text)
    return int(found[1]) if found else None
