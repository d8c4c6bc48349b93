"""Configuration in any of its formats, as one flat list of settings."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from denominator.errors import BadInput, Unavailable
from denominator.evidence.formats.text import decode
from denominator.patterns import regex
from denominator.toolchains import (
    Setting,
    all_tools,
)

_INI_LINE = regex(r"\[(?P<section>.*)\]|(?P<key>[\w.-]+)\s*[=:]\s*(?P<value>.*)|\s+(?P<more>[^#;\s].*)")
_MAKE_LINE = regex(r"(?P<key>[\w./-]++)[^:=]*(?:[:?+]?=(?P<value>.*)|:.*)|\s+[@+-]*(?P<more>[^#\s].*)")
_BRACE_TOKEN = regex(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|\(\s*["']?(?P<label>\w+)["']?\s*\)(?=\s*[{.](?!to))"""
    r"""|(?P<quote>["'`/])(?P<string>(?:\\.|(?!(?P=quote))[^\\\n])*+)(?P=quote)(?P<colon>\s*:)?"""
    r"""|(?P<literal>-?\d+(?:\.\d+)?|\btrue\b|\bfalse\b)|(?P<word>[A-Za-z_$][\w$]*)|(?P<mark>[][(){}:=,;\n])""",
    re.S,
)
_DEEPEST_KEYS = 24
_LONGEST_CONSTANT = 100


def settings_of(path: str, data: bytes) -> list[Setting]:
    """The settings of a file that `is_configuration`. Raises `Unavailable` if it does not parse."""
    name, text = posixpath.basename(path), decode(data)
    formats = (
        (kind, tool) for tool in all_tools() for kind, names in tool.settings_files.items() if re.fullmatch(names, name)
    )
    kind, tool = next(formats, ("data", None))
    match kind:
        case "ini":
            return list(_by_lines(text, _INI_LINE))
        case "make":
            return list(_by_lines(text, _MAKE_LINE))
        case "braces":
            return list(_braces(text))
        case "script":
            return [Setting(("run",), text, 1)]
        case "xml":
            return _xml(path, text)
        case "own" if tool and tool.read_settings:
            return list(tool.read_settings(path, data))
    return list(_flattened(_load(path, data), (), _Cursor(text)))


def _load(path: str, data: bytes) -> Any:
    from denominator.evidence.formats.data import load_data

    try:
        return load_data(path if posixpath.splitext(path)[1] else f"{path}.yaml", data, as_written=True)
    except BadInput as error:
        raise Unavailable(f"{path} does not parse", path=path) from error


class _Cursor(NamedTuple):
    text: str
    offset: int = 0
    line: int = 1

    def past(self, word: str) -> _Cursor:
        """Where `word` next ends, or this place if it is spelt some other way."""
        start = self.text.find(word, self.offset)
        if start < 0:
            return self
        return _Cursor(self.text, start + len(word), self.line + self.text.count("\n", self.offset, start + len(word)))


def _flattened(value: Any, keys: tuple[str, ...], place: _Cursor) -> Iterator[Setting]:
    """Loaded values have no lines, so each is looked for after its key, and after the keys of earlier items."""
    if keys and value in (None, {}, []):
        yield Setting(keys, "", place.line)
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _flattened(inner, (*keys, key), place.past(key))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from _flattened(inner, (*keys, str(index)) if isinstance(inner, dict) else keys, place)
            for key in inner if isinstance(inner, dict) else ():
                place = place.past(key)
    elif value is not None:
        yield Setting(keys, str(value), place.past(str(value).partition("\n")[0]).line)


def _by_lines(text: str, pattern: re.Pattern[str]) -> Iterator[Setting]:
    section: tuple[str, ...] = ()
    key, pending = "", ""
    for number, line in enumerate(text.split("\n"), 1):
        if line.endswith("\\"):
            pending += line[:-1]
            continue
        found, pending = pattern.fullmatch((pending + line).rstrip()), ""
        parts = found.groupdict() if found else {}
        if parts.get("section"):
            section = tuple(re.split("[:.]", parts["section"]))
        key = parts.get("key") or key
        if value := parts.get("value") or parts.get("more"):
            yield Setting((*section, key), value.strip(), number)


def _xml(path: str, text: str) -> list[Setting]:
    """A plugin is known by its `artifactId`, and a coverage limit by its `counter`."""
    from xml.parsers import expat

    parser = expat.ParserCreate()
    keys: list[str] = []
    pieces: list[tuple[str, int]] = []
    found: list[Setting] = []

    def tag(name: str, attributes: object = None) -> None:
        if value := "".join(piece for piece, _ in pieces).strip():
            if len(keys) > 1 and keys[-1] in ("artifactId", "counter"):
                keys[-2] = value
            found.append(Setting(tuple(keys[-_DEEPEST_KEYS:]), value, pieces[0][1]))
        pieces.clear()
        if attributes is None:
            keys.pop()
        else:
            keys.append(name)

    parser.StartElementHandler = parser.EndElementHandler = tag
    parser.CharacterDataHandler = lambda piece: pieces.append((piece, parser.CurrentLineNumber))
    parser.UseForeignDTD(True)  # Maven reads HTML's entities, such as `&oslash;`, with no declaration.
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise Unavailable(f"{path} does not parse", path=path) from error
    return found


def _braces(text: str) -> Iterator[Setting]:
    """Objects and blocks in braces: each literal, under the names that lead to it. A constant stands for its own."""
    constants: dict[str, list[str]] = {}
    outer: list[tuple[tuple[str, ...], tuple[str, ...], bool]] = []
    keys: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    in_value, is_fresh, in_block, line = False, True, True, 1
    for token in _BRACE_TOKEN.finditer(text):
        mark = token["mark"]
        if name := token["word"] or token["label"] or (token["colon"] and token["string"]):
            if keys and token["word"] and (not in_block or (in_value and not is_fresh)):
                place = keys if is_fresh else (*keys, *names)
                yield from (Setting(place, each, line) for each in constants.get(name, ()))
            if is_fresh:
                names, in_value, is_fresh = (), False, False
            if in_block and not in_value:
                names = (*names, name)[-_DEEPEST_KEYS:]
            in_value = in_value or bool(token["colon"])
        elif value := token["literal"] or token["string"]:
            place, value = (*keys, *names), value.replace("\\\\", "\\")
            if len(place) == 2 and place[0] == "const" and len(constants.setdefault(place[1], [])) < _LONGEST_CONSTANT:
                constants[place[1]].append(value)
            yield Setting(place, value, line)
        elif mark in (":", "="):
            in_value = True
        elif mark in (",", ";", "\n"):
            is_fresh = True
        elif mark in ("{", "[", "("):
            outer.append((keys, names, in_block))
            keys, names, in_block, is_fresh = (*keys, *names)[-_DEEPEST_KEYS:], (), mark == "{", True
        elif mark and outer:
            keys, names, in_block = outer.pop()
            is_fresh = False
        line += token[0].count("\n")
