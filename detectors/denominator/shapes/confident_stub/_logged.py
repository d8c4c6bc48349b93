"""A line of the log admits what no comment does: "Would send the alert", "Simulating the payment"."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Kind, Module, Role, activities_of, functions_of, lines_with, names, regex, words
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
from denominator.shapes.confident_stub._verdicts import admits_failure, strings

_CUES = ("would ", "simulating", "t implemented")
_ADMISSION = regex(r"""(?i)(?:^|["'`\]:] ?)(?P<plain>would (?!you)|simulating )|not (?:yet )?implemented""")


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
