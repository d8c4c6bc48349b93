"""The contract's JSON Schema: what the loader enforces and what `detect schema` prints.

A value with several forms lists their types instead of using `anyOf`. Each keyword then applies to its own type
alone, and a mistake gets one exact error.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from denominator.contract.keys import Key

VERSION = 1
SET_NAME = r"[A-Za-z_][A-Za-z0-9_-]*"
"""A pattern for the name of a set, such as `locale`."""
DEFAULT_TIMEOUT = 600
"""The seconds that a command may take when its key gives no `timeout`."""
RESERVED = frozenset({"contract", "step", "version", "name", "root", "sets", "steps", "id", "waive", "when", "unless"})
"""The words of the language itself, which no detector may declare."""

# The loader reads `no` and `1.10` as text. An editor's YAML parser does not, and must accept them all the same.
_TEXT_TYPES = ["string", "number", "boolean"]


class Schema:
    """Builds the JSON Schemas of the usual values. A plural takes one value or a list of them."""

    @staticmethod
    def text(description: str) -> dict[str, Any]:
        return {"description": description, "type": _TEXT_TYPES, "minLength": 1}

    @staticmethod
    def texts(description: str, least: int = 1) -> dict[str, Any]:
        return Schema.one_or_many(description, Schema.text(description), least)

    @staticmethod
    def one_or_many(description: str, one: Mapping[str, Any], least: int = 1) -> dict[str, Any]:
        types = [one["type"]] if isinstance(one["type"], str) else one["type"]
        return {**one, "description": description, "type": [*types, "array"], "items": one, "minItems": least}

    @staticmethod
    def mapping(description: str, properties: Mapping[str, Any], *required: str) -> dict[str, Any]:
        schema = {"description": description, "type": "object", "properties": properties, "additionalProperties": False}
        return {**schema, "required": list(required)} if required else schema

    @staticmethod
    def choice(description: str, *choices: str) -> dict[str, Any]:
        return {"description": description, "type": "string", "enum": list(choices)}

    @staticmethod
    def count(description: str, least: int = 0) -> dict[str, Any]:
        return {"description": description, "type": "integer", "minimum": least}

    @staticmethod
    def timeout() -> dict[str, Any]:
        description = f"Seconds that one command or request may take. Default: {DEFAULT_TIMEOUT}."
        return {"description": description, "type": "number", "exclusiveMinimum": 0, "maximum": 86400}

    @staticmethod
    def flag(description: str) -> dict[str, Any]:
        return {"description": description, "type": "boolean"}


def contract_schema(keys: Iterable[Key[Any]]) -> dict[str, Any]:
    """The schema of a contract that may hold these keys."""
    places: dict[str, list[Key[Any]]] = {}
    # By name, with each key after the one that it needs, whatever order their modules were loaded in.
    for key in sorted(keys, key=lambda key: (*key.needs[:1], key.name)):
        places.setdefault(key.within, []).append(key)

    def within(place: str) -> dict[str, Any]:
        return {key.name: _extended(key.schema, within(key.name)) for key in places.get(place, ())}

    step_id = Schema.text("The step's name. With no check beside it, `detect step` must have recorded a success.")
    step = Schema.mapping("A step.", {"id": step_id, **_conditions("step"), **within("step")}, "id")
    properties = {
        "version": {"description": "The version of the contract format.", "type": "integer", "enum": [VERSION]},
        "name": Schema.text("The title of the report."),
        "root": Schema.text("The folder that paths start from, relative to this file. Default: the git top level."),
        **_conditions("contract"),
        "sets": {
            "description": "Named lists of what the job covers, read from before the run and used as {name}.",
            "type": "object",
            "propertyNames": {"pattern": f"^{SET_NAME}$", "title": "a name of letters, digits, _ and -"},
            "additionalProperties": _set(),
        },
        **within("contract"),
        "steps": Schema.one_or_many("The parts of the job. Each gets a row in the report.", step),
        "waive": Schema.one_or_many("Findings that are accepted, each with a reason.", _waiver(), least=0),
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Denominator contract",
        **Schema.mapping("What a coding agent's run must have done.", properties),
    }


def _extended(schema: Mapping[str, Any], properties: Mapping[str, Any]) -> Mapping[str, Any]:
    """The schema of a mapping, or of a list of mappings, with further properties."""
    if not properties:
        return schema
    items = {"items": _extended(schema["items"], properties)} if "items" in schema else {}
    return {**schema, **items, "properties": {**schema.get("properties", {}), **properties}}


def _conditions(owner: str) -> dict[str, Any]:
    parts = {
        "changed": Schema.texts("Globs. True if the run changed a file that matches."),
        "label": Schema.texts("True if the pull request, or --label, has one of these labels."),
    }
    return {
        "when": Schema.mapping(f"The {owner} applies only if all of this is true.", parts),
        "unless": Schema.mapping(f"The {owner} is skipped if all of this is true.", parts),
    }


def _set() -> dict[str, Any]:
    bound = {"type": ["integer", "string"], "pattern": r"^-?[0-9]{1,12}$", "title": "a whole number"}
    sources = {
        "range": {
            "description": "The first and the last number, both included. A leading zero pads every member.",
            "type": "array",
            "items": bound,
            "minItems": 2,
            "maxItems": 2,
        },
        "glob": Schema.texts("Files at the base. With {the set's name} in it, the members are the captured part."),
        "file": Schema.text("A YAML, JSON, TOML, CSV or text file at the base."),
        "at": Schema.text("In `file`: a CSV column, or a dotted path in which `*` is every key or index."),
        "env": Schema.text("An environment variable, split at commas and white space."),
        "run": Schema.text("A command, run at the base, that prints one member a line."),
        "except": Schema.texts("Globs of members to leave out."),
        "may_be_empty": Schema.flag("Accept a set with no members."),
        "timeout": Schema.timeout(),
    }
    return {
        **Schema.mapping("A list of members, or where to find them.", sources),
        "type": [*_TEXT_TYPES, "array", "object"],
        "items": Schema.text("A member."),
    }


def _waiver() -> dict[str, Any]:
    return Schema.mapping(
        "An accepted finding.",
        {
            "code": Schema.texts("A rule's code, or a detector's name for all its rules."),
            "path": Schema.texts("Globs of the files in which it is accepted."),
            "step": Schema.text("The id of the step in which it is accepted."),
            "reason": Schema.text("Why it is accepted. It is printed in the report."),
        },
        "code",
        "reason",
    )
