"""What the output of a linter, a type checker or a build shows, where the exit status does not."""

from __future__ import annotations

from denominator.evidence.formats.text import without_colour
from denominator.evidence.shell.executions import Execution
from denominator.evidence.transcripts.model import Outcome
from denominator.patterns import regex
from denominator.toolchains import CheckKind, either


def echoed_lines(output: str) -> list[str]:
    """The commands that package managers and task runners print before they run them."""
    return _ECHO.findall(without_colour(output))[-_MOST_ECHOES:]


def shows_failure(output: str, kind: CheckKind) -> bool:
    return bool(_FAILED[kind].search(without_colour(output)))


def was_missing(each: Execution) -> bool:
    """Whether it stopped because its program, its script or its runner is not there."""
    if each.summary or each.succeeded:
        return False
    output = each.call.output[-_END:]
    if names := [name for found in _NOT_FOUND.findall(output) for name in found if name]:
        started = " ".join([each.text, *echoed_lines(output)]).replace("/", " ").split()
        return each.call.exit_code == _NO_SUCH_COMMAND or any(name in started for name in names)
    return bool(_NOT_INSTALLED.search(output))


def printed_result(each: Execution, kind: CheckKind, is_alone: bool) -> Outcome:
    """`is_alone`: its line ran no other check, so any complaint is its own."""
    call, output = each.call, without_colour(each.call.output)
    if shows_failure(output, kind) or (is_alone and _TASK_FAILED.search(output)):
        return Outcome.FAILED
    if is_alone and kind is CheckKind.BUILD and shows_failure(output, CheckKind.TYPES):
        return Outcome.FAILED
    if call.is_running or call.lost_its_end or _TASK_FAILED.search(output):
        return Outcome.UNKNOWN
    if _PASSED[kind].search(output):
        return Outcome.OK
    # These tools say what is wrong, so output that is in plain view and holds no complaint is a pass.
    is_hidden = (
        call.in_background
        or "timeout" in each.command.words
        or any(">" in r.operator and not r.operator.endswith("&") for r in each.command.redirects)
        or not all(_keeps_complaints(argv, output) for argv in each.command.piped_into)
    )
    if call.outcome is not Outcome.OK or is_hidden or each.command.is_substituted:
        return Outcome.UNKNOWN
    return Outcome.UNKNOWN if _COMPLAINT.search(_HARMLESS.sub("", output)) else Outcome.OK


def _keeps_complaints(argv: tuple[str, ...], output: str) -> bool:
    if argv[:1] == ("head",):
        limit = _NUMBER.search(" ".join(argv))
        return output.strip().count("\n") + 1 < (int(limit[0]) if limit else 10)
    return argv[:1] in (("tail",), ("tee",), ("cat",))


_MOST_ECHOES = 20
_END = 2000
_NO_SUCH_COMMAND = 127
_NUMBER = regex(r"\d{1,9}")
_ECHO = regex(r"(?m)^(?:\[[\w:-]{1,40}\] \$|task: \[[\w:-]{1,40}\]|\S{1,80} [\w:-]{1,40}\$|[$>]) (.{1,300})$")
_FAILED = {
    kind: regex("(?m)" + either(lambda tool: tool.says_failed.get(kind, "")))  # noqa: B023
    for kind in CheckKind
}
_PASSED = {
    kind: regex("(?m)" + either(lambda tool: tool.says_passed.get(kind, "")))  # noqa: B023
    for kind in CheckKind
}
_TASK_FAILED = regex("(?m)" + either(lambda tool: tool.says_task_failed))
_NOT_INSTALLED = regex(either(lambda tool: tool.not_installed))
_NOT_FOUND = regex(
    r"(?m)command not found: ([\w.-]+)|(?<![\w.-])([\w.-]{1,80}): (?:(?:command )?not found$)"
    r"|^\S{0,40}sh: (?:line \d+: )?\S{0,200}?([\w.-]{1,80}): No such file"
)
_HARMLESS = regex(
    r"(?im)^(?:[$>] |\w+ (?:warn|notice) |\(pass\) | *✓ ).*|\b(?:0|no) (?:errors?|fail\w*|problems?|issues?)"
)
_COMPLAINT = regex(
    r"(?i)\berr(?:ors?)?\b|\wError\b|fail|fatal|panic|problem|issue|\[warn\]|would |not found|no such|cannot|denied"
    r"|killed|abort|usage:|missing|unknown|[✖✗×]|\.\w{1,6}[:(]\d|(?:exit|code|status|rc)\D{0,10}[1-9]|(?m:^[1-9]\d{0,2}$)"
    # A short `tail` keeps only these of a failure.
    r"|\bfixable\b|hidden fix|not assignable"
)
