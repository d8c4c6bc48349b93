"""The members of a set that a contract reads from a file. What is unclear is refused, never guessed."""

import operator
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from denominator import limits
from denominator.errors import BadInput
from denominator.evidence.formats import TABLE_SUFFIXES
from denominator.evidence.formats.data import RepeatedKeys, is_data, line_of, load_data
from denominator.evidence.formats.table_layout import choices
from denominator.evidence.formats.tables import read_column
from denominator.evidence.formats.text import decode, lines_of, without_colour
from denominator.patterns import regex

_SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers")
_PLAIN_TEXT = ("", ".txt", ".dat")
_CONFLICT = regex(r"^<{7} ", re.MULTILINE)
_FENCE = regex(r"^```[\w-]* *$", re.MULTILINE)
_UNPRINTABLE = regex("[\x00-\x08\x0e-\x1f\ud800-\udfff]")
# Padding includes the invisible characters that pasting and joining files leave behind.
_PADDING = " \t\f\v\x1a\xa0\u2007\u202f\u3000\u200b\ufeff"

_Steps = tuple[str | int, ...]


def read_members(path: str, data: bytes, at: str | None) -> list[str]:
    """The members at `at`, as written, in order and once each."""
    suffix = PurePosixPath(path).suffix.lower()
    if suffix in _SPREADSHEETS:
        raise BadInput.at(path, None, "is a spreadsheet", "Save the sheet as CSV and name that file.")
    if len(data) > limits.DATA_FILE_BYTES:
        raise BadInput.at(path, None, f"is larger than {limits.DATA_FILE_BYTES // limits.MIB} MiB")
    members: Iterable[str]
    if is_data(path):
        members = _structured(path, data, at)
    elif suffix in TABLE_SUFFIXES or (at and suffix in _PLAIN_TEXT):
        members = read_column(path, _text(path, data), at)
    elif at:
        hint = "`at` applies to .yaml, .json, .jsonl, .toml, .csv and .tsv files. Without it, each line is a member."
        raise BadInput.at(path, None, f"has no keys or columns in which to find {at!r}", hint)
    else:
        lines = (line.strip(_PADDING) for line in lines_of(_text(path, data)))
        members = (line for line in lines if line and line.split(maxsplit=1)[:1] != ["#"])
    if isinstance(members, list) and len(members) <= limits.MATRIX_CELLS and _are_distinct(members):
        return members
    unique: dict[str, None] = {}
    for member in members:
        unique[member] = None
        if len(unique) > limits.MATRIX_CELLS:
            raise BadInput.at(path, None, f"lists more than the limit of {limits.MATRIX_CELLS:,} members")
    return list(unique)


def _are_distinct(members: list[str]) -> bool:
    """Exports are often sorted by their key, which is far cheaper to see than to hash a million names."""
    return all(map(operator.lt, members, islice(members, 1, None))) or len(set(members)) == len(members)


class _Mistake(Exception):
    def __init__(self, steps: _Steps, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.steps = steps
        self.hint = hint


class _Absent(_Mistake):
    """The path leads nowhere, so another way to split it at its dots may be the right one."""


def _text(path: str, data: bytes) -> str:
    text = decode(data)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        message = "holds a NUL byte, so it is a binary file or mixes encodings"
        raise BadInput.at(path, line, message, "Save it as UTF-8 text.")
    if "<" in text and (found := _CONFLICT.search(text)):
        line = text.count("\n", 0, found.start()) + 1
        raise BadInput.at(path, line, "holds a merge conflict", "Resolve the conflict.")
    text = without_colour(text)
    return _FENCE.sub("", text) if "`" in text else text


def _structured(path: str, data: bytes, at: str | None) -> list[str]:
    value = load_data(path, data, as_written=True)
    try:
        try:
            found = _follow(value, None if at in ("", ".") else at, ())
        except _Absent:
            # A key that is really named `*` comes first.
            if not at or "*" not in at.split("."):
                raise
            return _matching(value, at)
        if all(place.in_record and not isinstance(place.value, dict | list) for place in found):
            return [_member(place.value, place.steps) for place in found]
        return [member for place in found for member in _collection(place.value, place.steps)]
    except _Mistake as mistake:
        raise BadInput.at(path, line_of(path, data, mistake.steps), str(mistake), mistake.hint) from None


class _Position:
    """A value that the path leads to. `in_record` means that it is one record's field among a list of records."""

    def __init__(self, value: Any, steps: _Steps) -> None:
        self.value = value
        self.steps = steps
        self.in_record = False


def _matching(value: Any, at: str) -> list[str]:
    """The members along a path with wildcards. Up to the first of them, the path must exist."""
    first, *others = _between_wildcards(at)
    found = _follow(value, first, ())
    for rest in others:
        branches = [branch for place in found for branch in _branches(place)]
        dead_ends: list[_Absent] = []
        reached = [each for branch in branches for each in _reach(branch.value, rest, branch.steps, dead_ends)]
        if dead_ends and not reached:
            nearest = max(dead_ends, key=lambda each: (len(each.steps), bool(each.hint)))
            raise _Mistake(nearest.steps, f"nothing is at {at!r}: {nearest}", nearest.hint)
        if found and not any(isinstance(place.value, dict | list) for place in found):
            raise _Mistake(found[0].steps, f"{_name(found[0].steps)} is {_kind(found[0].value)}, so it has no '*'")
        found = reached
    members: list[str] = []
    for place in found:
        is_many = isinstance(place.value, dict | list)
        members += _collection(place.value, place.steps) if is_many else [_member(place.value, place.steps)]
    return members


def _between_wildcards(at: str) -> list[str | None]:
    parts: list[list[str]] = [[]]
    for key in at.split("."):
        if key == "*":
            parts.append([])
        else:
            parts[-1].append(key)
    return [".".join(keys) or None for keys in parts]


def _branches(place: _Position) -> list[_Position]:
    value, steps = place.value, place.steps
    if isinstance(value, RepeatedKeys):
        raise _repeated(value.repeated[0], steps)
    if isinstance(value, dict) and isinstance(value.get("$ref"), str):
        # To pass over it would shrink the set unseen.
        hint = "Name a copy of the file in which references are resolved."
        raise _Mistake((*steps, "$ref"), f"{_name(steps)} is a `$ref`, which `*` does not follow", hint)
    pairs = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [_Position(each, (*steps, key)) for key, each in pairs]


def _reach(value: Any, rest: str | None, steps: _Steps, dead_ends: list[_Absent]) -> list[_Position]:
    """As `_follow`, but what lacks the path is noted and passed over."""
    try:
        return _follow(value, rest, steps, dead_ends)
    except _Absent as dead_end:
        dead_ends.append(dead_end)
        return []


def _follow(value: Any, rest: str | None, steps: _Steps, passed: list[_Absent] | None = None) -> list[_Position]:
    """With `passed`, a record that lacks the path is noted there, and is no mistake."""
    if rest is None:
        return [_Position(value, steps)]
    if isinstance(value, dict):
        return _follow_key(value, rest, steps, passed)
    if not isinstance(value, list):
        raise _Absent(steps, f"{_name(steps)} is {_kind(value)}, so it has no {rest!r}")
    head, _, tail = rest.partition(".")
    if re.fullmatch("[0-9]{1,18}", head):
        if any(isinstance(record, dict) and head in record for record in value):
            raise _Mistake(steps, f"{head} is both an index into {_name(steps)} and a key of its records")
        if int(head) >= len(value):
            raise _Absent(steps, f"{_name(steps)} has no item {head}: it holds {len(value)}, counted from 0")
        return _follow(value[int(head)], tail or None, (*steps, int(head)), passed)
    found: list[_Position] = []
    for index, record in enumerate(value):
        inner = (*steps, index)
        found += _follow(record, rest, inner) if passed is None else _reach(record, rest, inner, passed)
    for place in found:
        place.in_record = True
    return found


def _follow_key(mapping: dict[str, Any], rest: str, steps: _Steps, passed: list[_Absent] | None) -> list[_Position]:
    readings, dead_ends = {}, []
    for key, tail in _splits(rest):
        if key not in mapping:
            continue
        if isinstance(mapping, RepeatedKeys) and key in mapping.repeated:
            raise _repeated(key, steps)
        try:
            readings[key] = _follow(mapping[key], tail, (*steps, key), passed)
        except _Absent as dead_end:
            dead_ends.append(dead_end)
    if len(readings) > 1:
        keys = " and ".join(map(repr, readings))
        raise _Mistake(steps, f"{rest!r} is ambiguous: {_name(steps)} has both {keys}", "Rename one of the keys.")
    if readings:
        return next(iter(readings.values()))
    if dead_ends:
        raise dead_ends[-1]
    wanted = rest.partition(".")[0] or rest
    raise _Absent(steps, f"{_name(steps)} has no key {wanted!r}", choices(wanted, list(mapping), "keys"))


def _splits(rest: str) -> Iterator[tuple[str, str | None]]:
    """Each way to take one key, which may hold dots itself, off the front of a dotted path."""
    for dot in re.finditer(r"\.", rest):
        yield rest[: dot.start()], rest[dot.end() :]
    yield rest, None


def _collection(value: Any, steps: _Steps) -> list[str]:
    if isinstance(value, RepeatedKeys):
        raise _repeated(value.repeated[0], steps)
    if isinstance(value, dict):
        return [_member(key, (*steps, key)) for key in value]
    if isinstance(value, list):
        return [_member(item, (*steps, index)) for index, item in enumerate(value)]
    hint = "Write [] for an empty list." if value is None else "Write a list, as in [a, b]."
    raise _Mistake(steps, f"{_name(steps)} is {_kind(value)}, not a list or a mapping", hint)


def _member(value: Any, steps: _Steps) -> str:
    if isinstance(value, dict):
        hint = "Add the field that names each record to `at`. " + choices(None, list(value), "fields")
        raise _Mistake(steps, f"{_name(steps)} is a mapping, not a name", hint)
    if isinstance(value, list):
        raise _Mistake(steps, f"{_name(steps)} is a list, not a name", "Flatten the list, or add an index to `at`.")
    if value is None or not value.strip():
        raise _Mistake(steps, f"{_name(steps)} is null or empty", "Remove it, or quote a name such as 'null'.")
    if _UNPRINTABLE.search(value):
        raise _Mistake(steps, f"{value!a} holds a control character or half of a surrogate pair")
    return str(value)


def _repeated(key: str, steps: _Steps) -> _Mistake:
    return _Mistake((*steps, key), f"{_name(steps)} has the key {key!r} twice", "Keep one of them.")


def _name(steps: _Steps) -> str:
    return repr(".".join(map(str, steps))) if steps else "the top level"


def _kind(value: Any) -> str:
    return "empty" if value is None else "a single value"
