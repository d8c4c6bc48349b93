"""The tables and expected texts that tests read from files."""

from __future__ import annotations

import contextlib
import csv
import json
import posixpath
from collections.abc import Sequence
from functools import cached_property

from denominator.api import Kind, ProjectFiles, vocabulary
from denominator.shapes.moved_goalposts._demands.terms import Expression, literal
from denominator.shapes.moved_goalposts._triggers import is_test_data

_READERS = vocabulary("open read_text read_bytes readFileSync readFile ReadFile readString include_str require")
_WRITERS = vocabulary("write_text write_bytes writeFileSync writeFile")
_PARSERS = vocabulary("load loads parse safe_load DictReader reader")
_LARGEST = 100_000


class DataFiles:
    """Those of one tree."""

    def __init__(self, files: ProjectFiles) -> None:
        self._files = files

    def read(
        self, reader: str, callee: Expression, arguments: Sequence[Expression], earlier: Sequence[Expression]
    ) -> Expression | None:
        """What a call in the file `reader` gives, if it reads or parses test data, which `earlier` may have written."""
        first = arguments[0] if arguments else None
        if callee.home:
            return None
        if callee.text in ("read", "readlines") and callee.parts and callee.parts[0].kind == Kind.STRING:
            return callee.parts[0] if callee.text == "read" else literal(callee.parts[0].text.splitlines())
        if callee.text in _PARSERS and first and first.kind == Kind.STRING:
            return _parsed(callee.text, first.text)
        if callee.text not in _READERS or any(each.text in ("w", "wb", "a") for each in arguments[1:2]):
            return None
        is_own = callee.kind == Kind.MEMBER and callee.text in ("open", "read_text", "read_bytes")
        place = callee.parts[0] if is_own else first
        spelt = [each.text for each in place.inside if each.kind == Kind.STRING] if place else []
        if not spelt or (place and any("tmp" in each.lower() or "temp" in each.lower() for each in place.names)):
            return None
        found = self.named(reader, spelt[-1], is_parsed=callee.text == "require")
        for each in reversed(earlier) if found else ():
            given = [*each.parts[0].parts, *each.arguments]
            if each.called in _WRITERS and place in given[:-1]:
                return given[given.index(place) + 1]
        return found

    def named(self, reader: str, spelt: str, *, is_parsed: bool) -> Expression | None:
        """The content of the nearest file of test data with this name."""
        ending = "/" + "/".join(part for part in spelt.split("/") if part not in ("", ".", ".."))
        found = [path for path in self._by_name.get(posixpath.basename(ending), ()) if f"/{path}".endswith(ending)]
        if not found:
            return None
        text = self._files.text(max(found, key=lambda path: len(posixpath.commonprefix([path, reader]))))
        text = text.replace("\r\n", "\n")
        return _parsed("parse", text) if is_parsed else literal(text)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in filter(is_test_data, self._files.tree.project_files()):
            found.setdefault(posixpath.basename(path), []).append(path)
        return found


def _parsed(parser: str, text: str) -> Expression | None:
    if len(text) > _LARGEST:
        return None
    with contextlib.suppress(ValueError, csv.Error):
        if parser in ("DictReader", "reader"):
            return literal(list((csv.reader if parser == "reader" else csv.DictReader)(text.splitlines())))
        return literal(json.loads(text))
    return None
