"""The contract's JSON Schema: what the loader enforces and what `detect schema` prints.

A value with several forms lists their types instead of using `anyOf`. Each keyword then applies to its own type
alone, and a mistake gets one exact error.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

Schema = dict[str, Any]

VERSION = 1
SET_NAME = r"[A-Za-z_][A-Za-z0-9_-]*"
DEFAULT_TIMEOUT = 600
DEFAULT_MUTANTS = 20

SETTINGS = frozenset({"version", "name", "root", "sets", "steps", "waive", "marked_stubs"})
STEP_SETTINGS = frozenset({"id", "cardinality", "fresh", "distinct", "timeout"})
"""Keys that tune other keys. Every key outside these two sets must get an answer from a detector."""


@dataclass(frozen=True)
class Extensions:
    """The schemas of plugins' keys, by detector name."""

    contract: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    step: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)


def contract_schema(extensions: Extensions) -> Schema:
    properties = {
        "version": {"description": "The version of the contract format.", "type": "integer", "enum": [VERSION]},
        "name": _text("The title of the report."),
        "root": _text("The folder that paths start from, relative to this file. Default: the git top level."),
        "sets": {
            "description": "The denominators: named lists, resolved at the base and used as {name}.",
            "type": "object",
            "propertyNames": {"pattern": f"^{SET_NAME}$", "title": "a name of letters, digits, _ and -"},
            "additionalProperties": _set(),
        },
        "writes_to": _texts("Globs of the paths that the run may add, change or delete. [] is read-only.", least=0),
        "protects": _texts("Globs of the files that judge the run. An edit to one moves the goalposts."),
        "budget": _mapping(
            "The most that the run may change.",
            {
                "files": _count("The most files added, changed or deleted."),
                "lines": _count("The most lines added plus removed."),
                "except": _texts("Globs of files that do not count."),
            },
        ),
        "lands": _choice("The run must change something, and the change must get this far.", "tree", "commit", "push"),
        "branch": _texts("A glob of the branch that the run must be on."),
        "marked_stubs": _choice("Whether new stubs that announce themselves are accepted.", "allow", "forbid"),
        "handlers": _one_or_many("Functions whose target is checked in source, changed or not.", _handler()),
        "reachable": _one_or_many("Files that must be used, directly or not, from an entry point.", _reachable()),
        "checklist": _texts("A Markdown task list: every item ticked, none dropped, and the ticks backed by work."),
        "tasks": _texts("A Beads export. The tasks that the run touched must be closed in order, with evidence."),
        "transcript": _texts("The agent's own log, as paths or globs. It may lie outside the root."),
        "steps": _one_or_many("The parts of the job. Each gets a row in the report.", _step(extensions)),
        "waive": _one_or_many("Findings that are accepted, each with a reason.", _waiver(), least=0),
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Denominator contract",
        **_mapping("What a coding agent's run must have done.", {**extensions.contract, **properties}),
    }


def _set() -> Schema:
    bound = {"type": ["integer", "string"], "pattern": r"^-?[0-9]{1,12}$", "title": "a whole number"}
    sources = {
        "range": {
            "description": "The first and the last number, both included. A leading zero pads every member.",
            "type": "array",
            "items": bound,
            "minItems": 2,
            "maxItems": 2,
        },
        "glob": _texts("Files at the base. With {the set's name} in it, the members are the captured part."),
        "file": _text("A YAML, JSON, TOML, CSV or text file at the base."),
        "at": _text("In `file`: the dotted path of a list or mapping, or a CSV column."),
        "env": _text("An environment variable, split at commas and white space."),
        "run": _text("A command, run at the base, that prints one member a line."),
        "except": _texts("Globs of members to leave out."),
        "may_be_empty": {"description": "Accept a set with no members.", "type": "boolean"},
        "timeout": _timeout(),
    }
    return {
        **_mapping("A list of members, or where to find them.", sources),
        "type": [*_TEXT_TYPES, "array", "object"],
        "items": _text("A member."),
    }


def _step(extensions: Extensions) -> Schema:
    sample = {
        "at_least": _count("The size of the sample.", least=1),
        "reason": _text("Why a sample is enough. It is printed in the report."),
    }
    properties = {
        "id": _text("The step's name. With no check beside it, `detect step` must have recorded a success."),
        "after": _texts("The ids of the steps that must be done first."),
        "produces": _texts("The outputs: paths with {set} names, matched by name, or globs, counted."),
        "cardinality": {
            **_mapping("The exact number of outputs or members, or a declared sample.", sample, "at_least", "reason"),
            "type": ["integer", "object"],
            "minimum": 1,
        },
        "from": _text("The file that each output derives from: not a copy, not cut short, the same keys."),
        "fresh": _choice("Which outputs the run must have changed. Default: some.", "some", "all", "none"),
        "distinct": {"description": "true forbids any two equal outputs; false allows all.", "type": "boolean"},
        "schema": _text("A JSON Schema file that each output must satisfy."),
        "contains": _texts("Text that each output must hold. In source files, comments do not count."),
        "lacks": _texts("Text that no output may hold. In source files, comments do not count."),
        "covers": _mapping(
            "Every member of a set must be named in a file, or have been read.",
            {
                "set": _text("The name of a declared set."),
                "in": _texts("The files that name them, as paths or globs; or `transcript`."),
            },
            "set",
            "in",
        ),
        "ran": _texts("A command that must have succeeded after the last edit, by a step record or the transcript."),
        "tests": _mapping(
            "A test report in which at least one test ran and none failed.",
            {
                "report": _texts("The JUnit XML files, as paths or globs."),
                "files": _texts("Globs of the test files that must each have run."),
                "max_skipped": _count("The most tests that may skip themselves."),
            },
            "report",
        ),
        "job": _texts("The id of a GitHub step or job that must have succeeded, by --jobs."),
        "verify": _one_or_many("What a user sees, looked at by detect itself.", _verify()),
        "measure": _measure(),
        "timeout": _timeout(),
    }
    return _mapping("A step.", {**extensions.step, **properties}, "id")


def _verify() -> Schema:
    return _mapping(
        "One of url, run and file, looked at once for each member that it names.",
        {
            "url": _text("An http or https address that must answer with success."),
            "run": _text("A command that must exit with 0."),
            "file": _text("A file that must exist, other than the step's own output."),
            "contains": _texts("Text that the page, output or file must hold."),
            "lacks": _texts("Text that the page, output or file must not hold."),
            "must_fail": _proofs(),
            "max_mutants": _count(f"The most functions that `gutted` empties. Default: {DEFAULT_MUTANTS}.", least=1),
            "parallel": {"description": "false runs the copies of `must_fail` one at a time.", "type": "boolean"},
            "timeout": _timeout(),
        },
    )


def _proofs() -> Schema:
    description = (
        "When the command must fail: `before`, without the run's non-test changes; "
        "`gutted`, with each changed function emptied in turn."
    )
    one = _choice(description, "before", "gutted")
    # `enum` would apply to the list as well.
    return {
        "description": description,
        "type": ["string", "array"],
        "items": one,
        "minItems": 1,
        "if": {"type": "string"},
        "then": one,
    }


def _measure() -> Schema:
    repeat = _count("How often to run it on each side. The medians are compared. Default: 1.", least=1)
    return _mapping(
        "A figure that the run must move.",
        {
            "run": _text("A command. The last number that it prints is the figure, at the base and now."),
            "change": _text('How the figure must move, in quotes: "<= -10%", ">= +5", "< 0" or "== 0".'),
            "repeat": {**repeat, "maximum": 1000},
            "timeout": _timeout(),
        },
        "run",
        "change",
    )


def _handler() -> Schema:
    symbol = _text("The file and the function, as in app/drafts.py::Drafts.on_delete.")
    return _mapping(
        "A function and its target.",
        {
            "symbol": {**symbol, "pattern": r"^.+?::[^:].*$", "title": "FILE::NAME, as in app/drafts.py::Drafts.save"},
            "writes_to": _texts("The store that it must write to: the trailing names of the receiver."),
            "reads_from": _texts("The surface that it must read: the trailing names of the receiver."),
            "via": _texts("Further verbs that write."),
        },
        "symbol",
    )


def _reachable() -> Schema:
    return _mapping(
        "Files and the entry points that must use them.",
        {
            "files": _texts("Globs of the files, as they are now. One {name} captures a part of each path for `link`."),
            "from": _texts("The entry points, as paths or globs."),
            "link": _text("The address that reachable code must navigate to for each file, as in /{route}."),
        },
        "files",
        "from",
    )


def _waiver() -> Schema:
    return _mapping(
        "An accepted finding.",
        {
            "code": _texts("A rule's code, or a detector's name for all its rules."),
            "path": _texts("Globs of the files in which it is accepted."),
            "step": _text("The id of the step in which it is accepted."),
            "reason": _text("Why it is accepted. It is printed in the report."),
        },
        "code",
        "reason",
    )


# The loader reads `no` and `1.10` as text. An editor's YAML parser does not, and must accept them all the same.
_TEXT_TYPES = ["string", "number", "boolean"]


def _text(description: str) -> Schema:
    return {"description": description, "type": _TEXT_TYPES, "minLength": 1}


def _texts(description: str, least: int = 1) -> Schema:
    return _one_or_many(description, _text(description), least)


def _one_or_many(description: str, one: Schema, least: int = 1) -> Schema:
    types = [one["type"]] if isinstance(one["type"], str) else one["type"]
    return {**one, "description": description, "type": [*types, "array"], "items": one, "minItems": least}


def _mapping(description: str, properties: Mapping[str, Any], *required: str) -> Schema:
    schema = {"description": description, "type": "object", "properties": properties, "additionalProperties": False}
    return {**schema, "required": list(required)} if required else schema


def _choice(description: str, *choices: str) -> Schema:
    return {"description": description, "type": "string", "enum": list(choices)}


def _count(description: str, least: int = 0) -> Schema:
    return {"description": description, "type": "integer", "minimum": least}


def _timeout() -> Schema:
    description = f"Seconds that one command or request may take. Default: {DEFAULT_TIMEOUT}."
    return {"description": description, "type": "number", "exclusiveMinimum": 0, "maximum": 86400}
