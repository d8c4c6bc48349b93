"""Why a page, command or file fails `verify`. The trials of its commands share this."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Literal, NamedTuple

from denominator import toolchains
from denominator.contract.model import Section, Step
from denominator.contract.schema import DEFAULT_TIMEOUT
from denominator.contract.templates import Binding, Template
from denominator.errors import Unavailable
from denominator.evidence.formats.spellings import Spellings
from denominator.evidence.formats.text import without_colour
from denominator.evidence.probes import CommandResult
from denominator.evidence.secrets import quote
from denominator.evidence.shell import scripts_of
from denominator.patterns import regex
from denominator.plugin.executions import summaries_of_success

if TYPE_CHECKING:
    from denominator.plugin.run import Run

_COULD_NOT_START = (126, 127)
_TAIL_LINES = 8
_FAULTS_SHOWN = 3
_LINE_CHARACTERS = 500
_SEARCHED_CHARACTERS = 1000
_ERRORS_SHOWN = 3
# Where a runner says why a test failed: `E   assert 1 == 2`, `AssertionError: …`, `Expected: 2`, `a_test.go:9: got 1`.
_STATES_ERROR = regex(
    r"E {3}|\s*(?:[\w.]*(?:Error|Exception)\b.*:|(?:Expected|Received|Actual|left|right):|assertion |\S+_test\.go:\d+:)"
)
_FIX_THE_TESTS = "Fix the code so that the failing tests pass, then run the command again."
_FIX_THE_COMMAND = "Run the command yourself, and fix the error that it reports."
_RUN_SOME_TESTS = "Make the command run its tests: check their names and location, and remove what skips them."


@dataclass(frozen=True, eq=False, kw_only=True)
class Verify(Section):
    """An entry of `verify`: a page, command or file to check."""

    surface: Literal["url", "run", "file"]
    target: Template
    contains: tuple[Template, ...] = ()
    lacks: tuple[Template, ...] = ()
    timeout: float = DEFAULT_TIMEOUT
    must_fail: tuple[str, ...] = ()
    max_mutants: int = 20
    parallel: bool = True

    @property
    def names(self) -> tuple[str, ...]:
        """The sets that it is repeated over."""
        templates = (self.target, *self.contains, *self.lacks)
        return tuple(dict.fromkeys(name for template in templates for name in template.names))


class Fault(NamedTuple):
    """Why one page, command or file fails. With `gap`, it could not be seen at all."""

    reason: str
    output: str = ""
    gap: Unavailable | None = None
    remedy: str = ""
    failed_tests: tuple[str, ...] = ()


def command_faults(run: Run, step: Step, entry: Verify) -> list[Fault | None]:
    """One answer for each member, from the user's own tree. Ask through `run.once`."""
    bindings = list(run.sets.bindings(entry.names))
    return [_command_fault(run, entry, binding) for binding in run.tracked(f"Verifying {step.id}", bindings)]


def result_fault(entry: Verify, binding: Binding, result: CommandResult) -> Fault | None:
    """Why a command that ran does not hold, if it does not."""
    command = entry.target.fill(binding)
    if result.exit_code:
        failed = _failed_tests(result.output)
        remedy = _FIX_THE_TESTS if failed else _FIX_THE_COMMAND
        return Fault(f"`{command}` {ending_of(result)}", result.output, remedy=remedy, failed_tests=failed)
    fault = text_fault(entry, binding, f"the output of `{command}`", Spellings(result.output))
    fault = fault or _summary_fault(command, result.output)
    return fault and fault._replace(output=result.output, failed_tests=_failed_tests(result.output))


def ending_of(result: CommandResult) -> str:
    """How a failed command ended, as in `exits with 2`."""
    if result.timed_out:
        return "runs out of time"
    return f"exits with {result.exit_code}" if result.exit_code > 0 else f"is killed by signal {-result.exit_code}"


def text_fault(entry: Verify, binding: Binding, subject: str, text: Spellings) -> Fault | None:
    """Why a text does not meet the entry's `contains` and `lacks`, if it does not."""
    for wanted in (template.fill(binding) for template in entry.contains):
        if wanted not in text:
            return Fault(f'{subject} does not contain "{wanted}"')
    for unwanted in (template.fill(binding) for template in entry.lacks):
        if unwanted in text:
            return Fault(f'{subject} contains "{unwanted}"')
    return None


def detail_of(faults: Sequence[Fault]) -> str:
    """Why the first fault's tests failed and the end of its output, then the next few reasons."""
    lines = faults[0].output.strip().split("\n") if faults else []
    if len(lines) > _TAIL_LINES:
        earlier = lines[:-_TAIL_LINES]
        errors = _error_lines(earlier) if faults[0].failed_tests else []
        left_out = f"({len(earlier) - len(errors)} {'other' if errors else 'earlier'} lines are left out)"
        lines = [*errors, left_out, *lines[-_TAIL_LINES:]]
    others = list(dict.fromkeys(fault.reason for fault in faults))[1:]
    lines += others[: _FAULTS_SHOWN - 1]
    if len(others) >= _FAULTS_SHOWN:
        lines.append(f"(and {len(others) - _FAULTS_SHOWN + 1} more)")
    return "\n".join(line if len(line) <= _LINE_CHARACTERS else _cut(line) for line in lines).strip()


def _failed_tests(output: str) -> tuple[str, ...]:
    text = "\n".join(line[:_SEARCHED_CHARACTERS].rstrip() for line in without_colour(output).splitlines())
    patterns = filter(None, (tool.failed_test for tool in toolchains.all_tools()))
    found = (each for pattern in patterns for each in re.finditer(pattern, text, re.MULTILINE))
    return tuple(dict.fromkeys(" ".join(each[each.lastindex or 0].split()) for each in found))


def _error_lines(lines: Sequence[str]) -> list[str]:
    errors = (line for line in lines if _STATES_ERROR.match(without_colour(line[:_LINE_CHARACTERS])))
    return list(islice(errors, _ERRORS_SHOWN))


def _cut(line: str) -> str:
    return f"{quote(line, _LINE_CHARACTERS)} ({len(line)} characters)"


def _command_fault(run: Run, entry: Verify, binding: Binding) -> Fault | None:
    command = entry.target.fill(binding)
    try:
        result = run.probes.run(command, run.root.folder, entry.timeout)
    except Unavailable as error:
        return Fault(error.message, gap=error)
    if _tool_is_absent(run, command, result):
        gap = Unavailable(f"`{command}` could not be started", "Install what the command needs, on the PATH.")
        return Fault(gap.message, result.output, gap)
    return result_fault(entry, binding, result)


def _summary_fault(command: str, output: str) -> Fault | None:
    summaries = summaries_of_success(command, output)
    if failed := next((each for each in summaries if each.has_failures), None):
        return Fault(f"`{command}` exits with 0, but its tests fail: {failed.text}", remedy=_FIX_THE_TESTS)
    if summaries and all(each.ran_nothing and not each.is_cached for each in summaries):
        what = "skips every test" if summaries[-1].skipped else "runs no tests"
        return Fault(f"`{command}` exits with 0, but {what}: {summaries[-1].text}", remedy=_RUN_SOME_TESTS)
    return None


def _tool_is_absent(run: Run, command: str, result: CommandResult) -> bool:
    """A program that this machine lacks is no verdict on the run. A script of the project that cannot start is."""
    if result.exit_code not in _COULD_NOT_START:
        return False
    is_refused = result.exit_code == _COULD_NOT_START[0]
    return not any(path in result.output and (is_refused or not run.after.exists(path)) for path in scripts_of(command))
