"""Edits to JSON with comments, made in its text."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple

from denominator.authoring.installing.files import EditedFile
from denominator.patterns import regex

KeyPath = tuple[str | int, ...]

_STRING_OR_COMMENT = regex(r'"(?:[^"\\\n]|\\.)*+"?|//[^\r\n]*|/\*(?s:.*?)(?:(\*/)|\Z)')
_GAP = regex(r"[\s,:]*")


class _JsonMember(NamedTuple):
    """Offsets in the text. `start` is that of the key, if there is one."""

    key: str | int
    start: int
    value: int
    end: int


class JsonText:
    """A file that holds one object. An empty file counts as an empty object."""

    def __init__(self, file: EditedFile) -> None:
        self._file = file
        self._bare = _without_comments(file.text)
        if not self._bare.strip():
            file.splice(len(file.text), len(file.text), "\n{}\n" if file.text.strip() else "{}\n")
        self._read()
        found = re.search(r'^([ \t]+)"', self._bare, re.MULTILINE)
        self._unit = found[1] if found else "  "
        self.expect((), dict)

    def get(self, path: KeyPath) -> Any:
        value = self._data
        for key in path:
            value = value[key]
        return value

    def expect(self, path: KeyPath, kind: type) -> None:
        if not isinstance(self.get(path), kind):
            name = f"`{'.'.join(map(str, path))}`" if path else "the file"
            wanted = "an object" if kind is dict else "a list"
            raise self._file.problem(self._find(path).value, f"{name} must hold {wanted}")

    def add(self, path: KeyPath, value: object, key: str | None = None) -> None:
        """Append to the list at `path`, or with a `key` to the object."""
        parent, text = self._find(path), self._file.text
        members = self._members(parent)
        label = f"{json.dumps(key)}: " if key else ""
        close = parent.end - 1
        end = len(text[:close].rstrip())
        if members and not text[: members[-1].start].rstrip(" \t").endswith("\n"):
            self._file.splice(members[-1].end, members[-1].end, f", {label}{json.dumps(value)}")
        else:
            outer = self._indent(parent.start)
            is_below = members and "\n" in text[parent.value : members[-1].start]
            indent = self._indent(members[-1].start) if is_below else outer + self._unit
            new = f"\n{label}{json.dumps(value, indent=self._unit)}".replace("\n", f"\n{indent}")
            self._file.splice(end, end, new if members or "\n" in text[end:close] else f"{new}\n{outer}")
            if members:
                self._file.splice(members[-1].end, members[-1].end, ",")
        self._read()

    def replace(self, path: KeyPath, value: str) -> None:
        member = self._find(path)
        self._file.splice(member.value, member.end, json.dumps(value))
        self._read()

    def remove(self, path: KeyPath) -> None:
        parent, member = self._find(path[:-1]), self._find(path)
        members = self._members(parent)
        position = members.index(member)
        is_last = position == len(members) - 1
        if not is_last:
            comma = self._bare.index(",", member.end)
            self._file.splice(comma, comma + 1)
        self._cut(member, is_last=is_last)
        if is_last and position:
            comma = self._bare.index(",", members[position - 1].end)
            self._file.splice(comma, comma + 1)
        elif is_last and (gap := re.compile(r"\s+(?=[\]}])").match(self._file.text, parent.value + 1)):
            self._file.splice(*gap.span())
        self._read()

    def is_empty(self, path: KeyPath) -> bool:
        """Whether a list or an object holds nothing, not even a comment."""
        member = self._find(path)
        return not self._file.text[member.value + 1 : member.end - 1].strip()

    def has_comments(self) -> bool:
        return self._bare != self._file.text

    def _cut(self, member: _JsonMember, *, is_last: bool) -> None:
        before, after = self._file.text[: member.start], self._file.text[member.end :]
        start = len(before.rstrip(" \t"))
        if before[:start].endswith("\n") and (rest := re.match(r"[ \t]*\r?\n", after)):
            self._file.splice(start, member.end + rest.end())
        elif is_last:
            self._file.splice(start, member.end)
        else:
            self._file.splice(member.start, member.end + len(after) - len(after.lstrip(" \t")))

    def _read(self) -> None:
        self._bare = _without_comments(self._file.text)
        try:
            self._data = json.loads(self._bare)
        except json.JSONDecodeError as error:
            raise self._file.problem(error.pos, f"not valid JSON: {error.msg.removesuffix(' at')}") from None
        except (RecursionError, ValueError):
            raise self._file.problem(None, "is nested too deeply, or holds a number that is too long") from None

    def _find(self, path: KeyPath) -> _JsonMember:
        start = self._skip(0)
        member = _JsonMember("", start, start, len(self._bare.rstrip()))
        for key in path:
            # Of a repeated key, the last counts.
            member = {each.key: each for each in self._members(member)}[key]
        return member

    def _members(self, parent: _JsonMember) -> list[_JsonMember]:
        members: list[_JsonMember] = []
        read = json.JSONDecoder().raw_decode
        end = parent.value + 1
        while (start := self._skip(end)) < parent.end - 1:
            key, end = read(self._bare, start) if self._bare[parent.value] == "{" else (len(members), start)
            value = self._skip(end)
            end = read(self._bare, value)[1]
            members.append(_JsonMember(key, start, value, end))
        return members

    def _skip(self, offset: int) -> int:
        found = _GAP.match(self._bare, offset)
        return found.end() if found else offset

    def _indent(self, offset: int) -> str:
        line = self._file.text[self._file.text.rfind("\n", 0, offset) + 1 : offset]
        return line[: len(line) - len(line.lstrip())]


def _without_comments(text: str) -> str:
    """Spaces take their place, so that offsets and lines stay. One that is never closed stays, as an error."""

    def blank(found: re.Match[str]) -> str:
        return re.sub(r"[^\r\n]", " ", found[0]) if found[0].startswith("//") or found[1] else found[0]

    return _STRING_OR_COMMENT.sub(blank, text)
