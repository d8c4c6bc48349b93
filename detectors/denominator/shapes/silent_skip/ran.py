"""`ran`: a required command was run, and its last run did not fail."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from denominator.api import (
    Check,
    CommandStatus,
    Key,
    Remedy,
    Run,
    Schema,
    Status,
    Step,
    TemplateKind,
    requirement_check,
    requirements_of,
)
from denominator.shapes.silent_skip import detector

NEVER_RAN = detector.rule(
    "command-never-ran",
    summary="A command that the contract requires was never run.",
    why="An agent that is denied a command, or forgets it, still ends its turn with success.",
    remedy=Remedy(
        "Run the command after the last edit.", for_person="If it was denied, allow it in the agent's settings."
    ),
)
FAILED = detector.rule(
    "command-failed",
    summary="The last run of a required command failed.",
    why="The agent's exit status says nothing about the commands that it ran.",
    remedy="Fix what it reports, then run it again.",
)

_UNMASK = "Run it again as the last command, in the checkout, to its end, with nothing that replaces its exit status."


detector.declare(
    Key(
        "ran",
        Schema.texts("A command that must have succeeded after the last edit, by a step record or the transcript."),
        within="step",
        load=lambda step, key: step.templates(key, TemplateKind.COMMAND),
    )
)


@detector.on_step("ran", NEVER_RAN, FAILED)
def find_required_commands(run: Run, step: Step) -> Iterator[Check]:
    for each in requirements_of(run, step):
        if absent := requirement_check(run, each, NEVER_RAN, [CommandStatus.NEVER_RAN]):
            yield absent
        if failed := requirement_check(run, each, FAILED, [CommandStatus.FAILED]):
            yield failed
        if unknown := requirement_check(run, each, FAILED, [CommandStatus.UNKNOWN], Status.UNCHECKED):
            yield replace(unknown, remedy=_UNMASK)
        if not (absent or failed or unknown):
            yield NEVER_RAN.passed(f"`{each.template.written}` was run")
