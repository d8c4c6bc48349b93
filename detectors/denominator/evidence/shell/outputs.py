"""What the output of a linter, a type checker or a build shows, where the exit status does not."""

from __future__ import annotations

import re

from denominator.evidence.formats.text import without_colour
from denominator.evidence.shell.checks import build_of, check_of
from denominator.evidence.shell.executions import Execution, executions_in
from denominator.evidence.transcripts.model import Outcome
from denominator.patterns import regex
from denominator.toolchains import CheckKind, Tool, all_tools, either


def echoed_lines(output: str) -> list[str]:
    """The commands that package managers and task runners print before they run them."""
    return _ECHO.findall(without_colour(output))[-_MOST_ECHOES:]


def hook_names(output: str) -> list[str]:
    return [name for name, *_ in _hook_rows(output)]


def hook_results(output: str) -> dict[CheckKind, Outcome]:
    """From the table that pre-commit prints. A hook that fails for having fixed files says nothing of the result."""
    found: dict[CheckKind, Outcome] = {}
    for name, verdict, details in _hook_rows(output):
        if kind := _kind_of_hook(name):
            result = Outcome.OK if verdict == "Passed" else Outcome.UNKNOWN if "modified" in details else Outcome.FAILED
            found[kind] = max(found.get(kind, result), result, key=_BY_GRAVITY.index)
    return found


def _hook_rows(output: str) -> list[tuple[str, str, str]]:
    return _HOOK_ROW.findall(without_colour(output)) if "...." in output else []


def _kind_of_hook(name: str) -> CheckKind | None:
    """By the tool or the task that it is named after. Half of all hooks are called "check" something."""
    words = name.lower().replace("type check", "typecheck").split()
    commands = [words[at:] for at in range(len(words))]
    commands += [["make", word] for word in words[-1:] if not word.startswith(("check", "verify"))]
    return next((check.kind for each in commands if (check := check_of(each) or build_of(each))), None)


def shows_failure(output: str, kind: CheckKind) -> bool:
    return bool(_FAILED[kind].search(without_colour(output)))


def shows_result(output: str, kind: CheckKind) -> bool:
    return shows_failure(output, kind) or bool(_PASSED[kind].search(without_colour(output)))


def ended_well(each: Execution) -> bool:
    """Whether the end of a task's output is in view, and is a runner's or a last step's word that all passed."""
    call, output = each.call, without_colour(each.call.output)
    if call.outcome is not Outcome.OK or call.is_running or call.lost_its_end or _is_diverted(each):
        return False
    if any(argv[:1] not in _KEEP_THE_END for argv in each.command.piped_into) or _TASK_FAILED.search(output):
        return False
    if _TASKS_PASSED.search(output):
        return True
    # A script stops at its first failure, so one whose last step passed has passed.
    step = [*_NESTED_SCRIPT.finditer(output)][-1:]
    last = output[step[0].end() :] if step and each.command.argv[-1] != step[0][1] else ""
    return bool(_PASSED[CheckKind.LINT].search(last)) and not _COMPLAINT.search(_HARMLESS.sub("", last))


def echoed_result(each: Execution) -> Outcome:
    """By its status, if the next command printed that, as `echo "exit: $?"` does."""
    line = each.call.line
    status = "${PIPESTATUS[0]}" if each.command.piped_into else "$?"
    if line.count(status) != 1 or "||" in line:
        return Outcome.UNKNOWN
    following = executions_in(each.call)[each.position + len(each.command.piped_into) + 1 :][:1]
    label, is_there, rest = " ".join(following[0].command.argv if following else ()).partition(status)
    if not is_there or not label.startswith("echo "):
        return Outcome.UNKNOWN
    printed = re.findall(rf"(?m)^{re.escape(label.removeprefix('echo '))}(\d+){re.escape(rest)}$", each.call.output)
    if printed == ["0"]:
        return Outcome.OK
    # After `a && b` the status may be either's, and a high one is a timeout's or a signal's.
    return (
        Outcome.FAILED if printed in (["1"], ["2"]) and "&&" not in _CHANGE_OF_FOLDER.sub("", line) else Outcome.UNKNOWN
    )


def tools_heard_in(output: str, *, failing: bool) -> list[tuple[Tool, CheckKind]]:
    """Those that say in it that their check passed, or if `failing` also that it failed. Shared words do not count."""
    text = without_colour(output)
    return [
        (tool, kind)
        for tool in all_tools()
        for said in (tool.says_passed, tool.says_failed)[: 1 + failing]
        for kind, pattern in said.items()
        if len(set(said.values())) == len(said) and re.search(pattern, text, re.MULTILINE)
    ]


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
    if _PASSED[kind].search(output) or (_TASKS_PASSED.search(output) and ended_well(each)):
        return Outcome.OK
    # These tools say what is wrong, so output that is in plain view and holds no complaint is a pass.
    is_hidden = (
        (call.in_background and not output)
        or "timeout" in each.command.words
        or _is_diverted(each)
        or not all(_keeps_complaints(argv, output) for argv in each.command.piped_into)
    )
    if call.outcome is not Outcome.OK or is_hidden or each.command.is_substituted:
        return Outcome.UNKNOWN
    return Outcome.UNKNOWN if _COMPLAINT.search(_HARMLESS.sub("", output)) else Outcome.OK


def _is_diverted(each: Execution) -> bool:
    return any(">" in r.operator and not r.operator.endswith("&") for r in each.command.redirects)


def _keeps_complaints(argv: tuple[str, ...], output: str) -> bool:
    if argv[:1] == ("head",):
        limit = _NUMBER.search(" ".join(argv))
        return output.strip().count("\n") + 1 < (int(limit[0]) if limit else 10)
    return argv[:1] in _KEEP_THE_END or bool(_FINDS_ERRORS.fullmatch(" ".join(argv)))


# grep -c "error TS", grep -iE "error|warning"
_FINDS_ERRORS = regex(r"(?:grep|rg)(?: -[ciE]+)* \^?\(?(?:[\w :]+\\?\|)*error(?: TS|:)?(?:\\?\|[\w :]+)*\)?")
_KEEP_THE_END = (("tail",), ("tee",), ("cat",))
_NESTED_SCRIPT = regex(r"(?m)^> \S{1,80}@\S{0,40} ([\w:-]{1,40})(?: /.*)?$")  # > shop@1.0.0 format:check
_TASKS_PASSED = regex("(?m)" + either(lambda tool: tool.says_tasks_passed))
_HOOK_ROW = regex(r"(?m)^(\w[^\n]{0,80}?)\.{4,}+(Passed|Failed)$((?:\n- .*)*)")
_BY_GRAVITY = (Outcome.OK, Outcome.UNKNOWN, Outcome.FAILED)
_CHANGE_OF_FOLDER = regex(r"^cd \S+ && ")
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
    r"(?m)(?:[Cc]ommand not found: |fish: Unknown command: |failed to run command .)([\w.-]+)"
    r"|(?<![\w.-])([\w.-]{1,80})(?:: (?:command )?not found$|' is not recognized as )"
    r"|^\S{0,40}sh: (?:line \d+: )?\S{0,200}?([\w.-]{1,80}): No such file"
)
_HARMLESS = regex(
    r"(?im)^(?:[$>] |\w+ (?:warn|notice) |\(pass\) | *✓ ).*|\b(?:0|no) (?:errors?|fail\w*|problems?|issues?)"
    r"|^(?:\S+: )?(?:warning|note): .*"
)
_COMPLAINT = regex(
    r"(?i)\berr(?:ors?)?\b|\wError\b|fail|fatal|panic|problem|issue|\[warn\]|would |not found|no such|cannot|denied"
    r"|killed|abort|usage:|missing|unknown|[✖✗×]|\.\w{1,6}[:(]\d|(?m:^[1-9]\d{0,2}$)"
    r"|(?:exit|code|status|(?<![a-z])rc)\D{0,10}[1-9]"
    # A short `tail` keeps only these of a failure.
    r"|\bfixable\b|hidden fix|not assignable"
)
