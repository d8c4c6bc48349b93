"""Which members of a set a file names, each as a whole token."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from denominator.evidence.formats import TABLE_SUFFIXES
from denominator.evidence.formats.data import is_data, is_json
from denominator.evidence.formats.spellings import without_entities
from denominator.evidence.formats.text import decode, without_colour
from denominator.patterns import regex

# Chinese and Japanese put no space around a Latin name, so a change of script ends a token.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_ATOM = regex(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+|(?s:.)")
_IS_UNSPACED = regex(f"[{_UNSPACED}]")
_JOINED_BEFORE = regex(r"(?:[\w\])}][-@+]|\w--|(?<!\.)\.|/-|/@|/\+|/\$)\Z")
_JOINED_AFTER = regex(r"(?:\.|-{1,2}|\+)\w|\+\+|/[\w.*\[({<:@$+-]*[\w*\[({@$]|~(?![~\w])|#(?![\w/#])|@\w+\.[a-z]")
_EMPHASIS = regex(r"(?<![\w/.-])(_{1,3})(?=[^\s_])([^\n]{1,300}?)(?<=[^\s_])\1(?![\w/]|[.-]\w)")
_JSON_STRING = regex(r'"(?:[^"\\\n]|\\.)*+"?')
_UNICODE_ESCAPES = regex(r"(?:\\u[0-9a-fA-F]{4})+")
_MARKDOWN_ESCAPE = regex(r"(?<!\\)\\([!-\[\]-`{-~])")
# After part of a path, a backslash before one of these may be a separator instead: src\__init__.py, app\[id].
_CERTAIN_ESCAPE = regex(r"(?<!\\)(?:(?<![\w.\])])|(?!\\[_.\[(@$+{-]))\\([!-\[\]-`{-~])")
_BACKSLASHES = regex(r"\\+")


def mentioned(members: Sequence[str], path: str, data: bytes, root: str = "") -> set[str]:
    """The members that the file names. `root` is the project's absolute path, which may come before a name."""
    spellings: dict[str, list[str]] = {}
    for member in members:
        spellings.setdefault(_separated(_plain(member)).removeprefix("./"), []).append(member)
    prefixes = {name[: atom.end()] for name in spellings for atom in _ATOM.finditer(name)}
    leads = _leads(path, root)
    found: set[str] = set()
    for text in _readings(path, decode(data)):
        edges = text if is_data(path) else _EMPHASIS.sub(_starred, text)
        found.update(_names(text, edges, spellings, prefixes, leads))
    return {member for name in found for member in spellings[name]}


def _leads(path: str, root: str) -> list[str]:
    """The ways to spell the project's root before a relative path, longest first."""
    leads = ["./"]
    if root:
        folder = _separated(_plain(root)).rstrip("/") + "/"
        leads += [folder, folder + "./", "file://" + folder, "file:///" + folder]
    if depth := path.removeprefix("./").count("/"):
        leads.append("../" * depth)
    return sorted(leads, key=len, reverse=True)


def _readings(path: str, text: str) -> set[str]:
    """The text with its escapes undone, in each way that its backslashes can be meant."""
    if path.lower().endswith(TABLE_SUFFIXES):
        text = text.replace('""', '"')
    sources = {text}
    if "\\" in text:
        unescaped = _JSON_STRING.sub(_unescaped, text)
        sources = {unescaped} if is_json(path) else {unescaped, _UNICODE_ESCAPES.sub(_characters, text)}
    plain = {_plain(source) for source in sources}
    return {_separated(one) for one in plain} | {_separated(_MARKDOWN_ESCAPE.sub(r"\1", one)) for one in plain}


def _unescaped(literal: re.Match[str]) -> str:
    if "\\" not in literal[0]:
        return literal[0]
    try:
        return f'"{json.loads(literal[0], strict=False)}"'
    except ValueError:
        return literal[0]


def _characters(escapes: re.Match[str]) -> str:
    return str(json.loads(f'"{escapes[0]}"'))


def _plain(text: str) -> str:
    text = without_entities(without_colour(text))
    return unicodedata.normalize("NFC", unquote(text)).replace("\xa0", " ")


def _separated(text: str) -> str:
    return _BACKSLASHES.sub("/", _CERTAIN_ESCAPE.sub(r"\1", text)) if "\\" in text else text


def _starred(emphasis: re.Match[str]) -> str:
    """The same emphasis with stars, which unlike underscores are no part of a word."""
    stars = "*" * len(emphasis[1])
    return stars + emphasis[2] + stars


def _names(text: str, edges: str, names: dict[str, list[str]], prefixes: set[str], leads: list[str]) -> Iterator[str]:
    """The longest name at each token's start, unless it lies inside the one before. `edges` bounds tokens."""
    covered = 0
    for first in _ATOM.finditer(text):
        if first[0] not in prefixes:
            continue
        start, end = first.span()
        if not _starts_token(edges, start, leads):
            continue
        longest = 0
        while (name := text[start:end]) in prefixes:
            if name in names and _ends_token(edges, end):
                longest = end
            atom = _ATOM.match(text, end)
            if atom is None:
                break
            end = atom.end()
        if longest > covered:
            covered = longest
            yield text[start:longest]


def _starts_token(text: str, start: int, leads: list[str]) -> bool:
    start -= next((len(lead) for lead in leads if text.endswith(lead, 0, start)), 0)
    if start == 0:
        return True
    before = text[start - 1]
    if before == "/" or _continues(before, text[start]):
        return False
    if text[start] == "/" and before in ":.<])}":
        return before == ":" and not text.startswith("//", start)
    return not _JOINED_BEFORE.search(text, max(start - 3, 0), start)


def _ends_token(text: str, end: int) -> bool:
    if end == len(text):
        return True
    return not _continues(text[end], text[end - 1]) and not _JOINED_AFTER.match(text, end, end + 40)


def _continues(outside: str, inside: str) -> bool:
    """Whether the character next to a name belongs to the same word as the name's own outermost one."""
    if _IS_UNSPACED.match(outside):
        return bool(_IS_UNSPACED.match(inside)) or inside == "/"
    return outside.isalnum() or outside == "_" or unicodedata.category(outside).startswith("M")
