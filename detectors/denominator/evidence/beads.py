"""The tasks of a Beads export."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from denominator.errors import Unavailable
from denominator.patterns import regex

# A new export rewrites times, hashes and counters without anyone having touched the task.
_SUBSTANCE = ("title", "description", "design", "acceptance_criteria", "notes", "status", "assignee", "close_reason")


_NOT_DONE = regex(
    r"\W*(?:(?:closed|closing|marked) as (?:an? )?)?(?:"
    r"(?:failed|rejected|cancell?ed|abandoned|aborted|blocked|error|timeout|duplicate|dupe?|stale|invalid|obsolete"
    r"|deferred|moot)(?=\s*(?:$|[^\w\s])| (?:of|by|as|because|since|in favou?r)\b)"
    r"|failed to|won['\u2019]?t[ _-]?(?:fix|do)|will not (?:fix|do)|super[sc]eded|obsoleted|replaced by"
    r"|(?:moved|migrated) to \w+(?: rig)?(?::| as) \w+-|not (?:needed|planned|relevant|reproducible|a bug|applicable)"
    r"|no longer (?:needed|relevant|appli)|(?:cannot|can't|could not) reproduce|out of scope"
    r"|works as (?:intended|designed))"
    r"|.*\b(?:duplicate of|superseded by) #?\w+-\w",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Task:
    """`dependencies` holds pairs of a type and the id that this task waits on."""

    id: str
    line: int
    title: str
    status: str
    kind: str
    assignee: str
    close_reason: str
    closed_at: datetime | None
    dependencies: tuple[tuple[str, str], ...]
    is_ephemeral: bool
    substance: tuple[object, ...]

    @property
    def is_active(self) -> bool:
        return self.status in ("in_progress", "hooked")

    @property
    def is_over(self) -> bool:
        return self.status in ("closed", "tombstone")


def tasks_in(path: str, text: str) -> dict[str, Task]:
    """By id; of two lines for one task, the last counts. Raises `Unavailable` with the number of a bad line."""
    tasks = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            if not isinstance(row, dict):
                raise ValueError("it is not a JSON object")
            if row.get("_type", "issue") == "issue" and "_schema" not in row:
                task = _task(row, number)
                tasks[task.id] = task
        except (ValueError, RecursionError) as error:
            remedy = f"Write the file again with `bd export -o {shlex.quote(path)}`."
            raise Unavailable(f"{path}, line {number}, is not a task: {_cause(line, error)}", remedy, path) from None
    return tasks


def claims_success(reason: str) -> bool:
    """False for a task that was closed as a duplicate, as superseded, as not wanted or as failed."""
    return not _NOT_DONE.match(reason)


def _cause(line: str, error: Exception) -> str:
    if line.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        return "it is the mark of a merge conflict"
    if isinstance(error, json.JSONDecodeError):
        return f"it is not JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
    return "it is nested too deeply" if isinstance(error, RecursionError) else str(error)


def _task(row: Mapping[str, Any], line: int) -> Task:
    if not _text(row, "id"):
        raise ValueError("it has no `id`")
    links = tuple(
        (_text(each, "type") or "blocks", _text(each, "depends_on_id")) for each in _rows(row, "dependencies")
    )
    return Task(
        row["id"],
        line,
        _text(row, "title"),
        _text(row, "status") or "open",
        _text(row, "issue_type"),
        _text(row, "assignee"),
        _text(row, "close_reason").strip(),
        _moment(_text(row, "closed_at")),
        links,
        bool(row.get("ephemeral") or row.get("wisp")),
        (*(_text(row, key) for key in _SUBSTANCE), frozenset(links), len(_rows(row, "comments"))),
    )


def _text(row: Mapping[str, Any], key: str) -> str:
    value = row.get(key) or ""
    if not isinstance(value, str):
        raise ValueError(f"its `{key}` is not text")
    return value


def _rows(row: Mapping[str, Any], key: str) -> list[Mapping[str, Any]]:
    value = row.get(key) or []
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        raise ValueError(f"its `{key}` is not a list of objects")
    return value


def _moment(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
