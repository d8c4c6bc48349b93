"""A function prints that it is starting, sending or saving something, and printing is all that it does."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import (
    Analysis,
    Check,
    Function,
    Kind,
    Module,
    Role,
    Run,
    activities_of,
    functions_of,
    lines_with,
    results_of,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._fake_triggers import NARRATION, may_narrate_work
from denominator.shapes.confident_stub._fakes import (
    WARN_IF_NEW,
    Fake,
    checks_of_fakes,
    fake,
    is_meant_to_pretend,
    is_shipped,
)
from denominator.shapes.confident_stub._names import is_console, verb
from denominator.shapes.confident_stub._verdicts import admits_failure, says_success
from denominator.shapes.confident_stub.faked_parts import FAKED_PARTS
from denominator.shapes.confident_stub.no_effect import EMPTY_CLAIMS
from denominator.shapes.confident_stub.stubs import HOLLOW_BODY

_COMMANDS = vocabulary("cmd command run execute")
_IDLE = frozenset({Role.LOG, Role.WAIT, Role.CLOCK})


def _find(module: Module) -> Iterator[Fake]:
    for line in lines_with(module, ["ing"], NARRATION) if is_shipped(module) else ():
        said = NARRATION.search(module.lines[line - 1])
        for function in functions_of(module, [line]):
            if said and _is_named_for(said["deed"].lower(), function) and _only_talks(function):
                message = f'{function.qualified} says "{said["deed"]}ing", and only prints'
                yield fake(function.node, function, WARN_IF_NEW, message)


NARRATED_WORK = Analysis(Fake, _find, eager=False)


@detector.on_run(HOLLOW_BODY, only_if=may_narrate_work, reads_changed=[NARRATED_WORK])
def judge_narrated_work(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, HOLLOW_BODY, NARRATED_WORK, yields_to=[FAKED_PARTS, EMPTY_CLAIMS])


def _is_named_for(deed: str, function: Function) -> bool:
    said = words(function.name) or ("",)
    is_a_command = not _COMMANDS.isdisjoint([said[0], said[-1]])
    return (is_a_command or verb(said)[:3] == deed[:3]) and not is_console(function.qualified)


def _only_talks(function: Function) -> bool:
    roles = {each.role for each in activities_of(function)}
    if Role.LOG not in roles or not roles <= _IDLE or admits_failure(function.body.children[-1]):
        return False
    if any(each.kind in (Kind.THROW, Kind.ASSERT) for each in function.nodes):
        return False
    ends_well = all(says_success(each) or each.text == "0" for each in results_of(function))
    return ends_well and not is_meant_to_pretend(function.body, function)
