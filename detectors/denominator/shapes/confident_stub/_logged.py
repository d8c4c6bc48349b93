"""A line of the log or an answer admits what no comment does: "Would send the alert", "Payment taken (stub)"."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from denominator.api import (
    ABSENT,
    ELEMENT,
    Destination,
    Kind,
    Module,
    Node,
    Role,
    activities_of,
    functions_of,
    lines_with,
    names,
    regex,
    sinks_of,
    words,
)
from denominator.shapes.confident_stub._fakes import (
    FAIL_IF_NEW,
    WARN_IF_NEW,
    Fake,
    fake,
    is_meant_to_pretend,
    promises_a_write,
    title_of,
)
from denominator.shapes.confident_stub._names import is_action, is_console
from denominator.shapes.confident_stub._substitutes import IDLE, calls_for_work, is_on_error_path
from denominator.shapes.confident_stub._verdicts import admits_failure, is_bare_success, says_success, strings

_CUES = ("would ", "simulating", "t implemented")
_ADMISSION = regex(r"""(?i)(?:^|["'`\]:] ?)(?P<plain>would (?!you)|simulating )|not (?:yet )?implemented""")
_UNREAL = "(?:stub|mock|placeholder|simulated)"
_IN_AN_ANSWER = regex(rf"(?i)[(\[]{_UNREAL}[)\]]|\b{_UNREAL} (?:\w+ )?(?:response|result|implementation|execution)\b")
_UNBUILT = regex(r"(?i)\bnot (?:yet )?implemented\b(?! (?:for|on|by)\b)|\btodo\b.{0,24}\bimplement")


def unbuilt_branches(module: Module, cued: Iterable[int]) -> Iterator[Fake]:
    """A branch prints that it is not implemented, and then ends as if it had done its work."""
    lines = [line for line in sorted(cued) if _UNBUILT.search(module.lines[line - 1])]
    for function in functions_of(module, lines):
        for log in (
            each.node for each in activities_of(function) if each.role == Role.LOG and each.function is function
        ):
            said, block = _UNBUILT.search(strings(log)), function.above(log)
            if not said or block.kind != Kind.BLOCK or is_meant_to_pretend(log, function):
                continue
            rest = block.children[list(block.children).index(log) + 1 :]
            answers = [each.children[0] for each in rest if each.kind == Kind.RETURN]
            is_claimed = any(says_success(each) and not is_bare_success(each) for each in answers)
            is_idle = all(each.role in IDLE for each in activities_of(function, rest)) and not _says_no(rest)
            if is_idle and not is_on_error_path(log, function) and not _is_for_the_unknown(function.above(block)):
                message = f'{title_of(function)} prints "{said[0]}", and reports no failure'
                yield fake(log, function, FAIL_IF_NEW if is_claimed else WARN_IF_NEW, message)


def _says_no(statements: Sequence[Node]) -> bool:
    """Whether one reports a failure, or returns a false, a null or an exit code."""
    answers = (each.children[0] for each in statements if each.kind == Kind.RETURN)
    is_refused = any(each.kind == Kind.NULL or each.text in ("false", "1", "2") for each in answers)
    return is_refused or any(map(admits_failure, statements))


def _is_for_the_unknown(branch: Node) -> bool:
    return branch.kind == Kind.CASE and branch.children[0] is ABSENT


def answered_admissions(module: Module, cued: Iterable[int]) -> Iterator[Fake]:
    """In a function that does no work, and gives it as its result."""
    lines = (line for line in sorted(cued) if _IN_AN_ANSWER.search(module.lines[line - 1]))
    for function in functions_of(module, lines):
        for sink in sinks_of(function):
            is_answer = sink.destination in (Destination.RETURNED, Destination.SENT) and not admits_failure(sink.node)
            said = is_answer and sink.value.text != ELEMENT and _IN_AN_ANSWER.search(strings(sink.value))
            if not said or calls_for_work(function) or is_on_error_path(sink.node, function):
                continue
            if not is_meant_to_pretend(sink.node, function):
                message = f'{title_of(function)} does no work, and only its answer says so: "{said[0]}"'
                yield fake(sink.node, function, WARN_IF_NEW, message)


def logged_admissions(module: Module) -> Iterator[Fake]:
    """In a function that is named for an action, does no work on any path, and reports no failure."""
    for function in functions_of(module, lines_with(module, _CUES, _ADMISSION)):
        statements = function.body.children
        is_owed = promises_a_write(function) or is_action(words(function.name) or ("",))
        if not (is_owed and statements) or admits_failure(statements[-1]) or is_console(function.qualified):
            continue
        activities = activities_of(function)
        if any(each.role in (Role.WORK, Role.STATE, Role.EXIT, Role.NOTICE) for each in activities):
            continue
        for log in (each.node for each in activities if each.role == Role.LOG and each.function is function):
            said = _ADMISSION.search(strings(log))
            is_always = all(each.kind not in (Kind.IF, Kind.CASE, Kind.CATCH) for each in function.ancestors(log))
            # To print that it is not implemented tells the user, where a log tells nobody.
            is_hidden = said and (said["plain"] or "log" in "".join(names(log)).lower())
            if said and is_hidden and is_always and not is_meant_to_pretend(log, function):
                quote = (said["plain"] or said[0]).strip()
                message = f'{title_of(function)} does no work, and only its log says so: "{quote}…"'
                yield fake(log, function, FAIL_IF_NEW if said["plain"] else WARN_IF_NEW, message)
