"""Catalogs in gettext, Java properties, Apple strings, Fluent and tables."""

from __future__ import annotations

import csv
import io
import re
from typing import TYPE_CHECKING

from denominator.evidence.outputs.catalogs import CATEGORIES, Catalog, Message, UnreadableCatalog
from denominator.patterns import regex

if TYPE_CHECKING:
    from fluent.syntax.ast import Pattern, SyntaxNode

_QUOTED = r'"(?:[^"\\]++|\\.)*+"'
_GAP = r"(?:\s++|/\*(?>.*?\*/)|//[^\n]*+)*+"
_STRINGS_GAP = regex(_GAP, re.S)
_STRINGS_ENTRY = regex(rf"({_QUOTED}|[\w.$:/-]++){_GAP}(?:={_GAP}({_QUOTED}|[\w.$:/-]++){_GAP})?;", re.S)
_GETTEXT_LINE = regex(rf"\s*+(?:#.*|(?:msg[\w\[\]]++\s*+)?{_QUOTED}\s*+)?")


def read_properties(text: str) -> Catalog:
    import javaproperties

    try:
        return Catalog({name: Message({"": value}) for name, value in javaproperties.loads(text).items()})
    except javaproperties.InvalidUEscapeError as error:
        raise UnreadableCatalog(_line(text, text.rfind(error.escape)), "a \\u escape is not complete") from None


def read_strings(text: str) -> Catalog:
    messages, at = {}, 0
    while (gap := _STRINGS_GAP.match(text, at)) and gap.end() < len(text):
        entry = _STRINGS_ENTRY.match(text, gap.end())
        if not entry:
            raise UnreadableCatalog(_line(text, gap.end()), 'expected "key" = "value";')
        name, value = (each[1:-1] if each[0] == '"' else each for each in (entry[1], entry[2] or entry[1]))
        messages[name], at = Message({"": value}), entry.end()
    return Catalog(messages)


def read_gettext(text: str) -> Catalog:
    import polib

    # The library reads a string that is never closed.
    for number, line in enumerate(text.split("\n"), 1):
        if not _GETTEXT_LINE.fullmatch(line):
            raise UnreadableCatalog(number, "expected a keyword and one quoted string")
    try:
        # It would also open a text that happens to be a file's name.
        entries = polib.pofile(f"\n{text}", encoding="utf-8")
    except (OSError, ValueError) as error:
        place = re.search(r"line (\d+)", str(error))
        raise UnreadableCatalog(int(place[1]) - 1 if place else None, "this is not gettext's syntax") from None
    messages = {}
    for entry in entries:
        if entry.msgid and not entry.obsolete:
            forms, original = {"": entry.msgstr}, {"": entry.msgid}
            if entry.msgid_plural:
                forms = {str(index): each for index, each in sorted(entry.msgstr_plural.items())} or {"0": ""}
                original = {"0": entry.msgid, "1": entry.msgid_plural}
            name = f"{entry.msgctxt}.{entry.msgid}" if entry.msgctxt else entry.msgid
            messages[name] = Message(forms, original, "fuzzy" in entry.flags)
    plurals = re.search(r"nplurals\s*=\s*(\d)", entries.metadata.get("Plural-Forms", ""))
    return Catalog(messages, entries.metadata.get("Language", ""), int(plurals[1]) if plurals else 0)


def read_fluent(text: str) -> Catalog:
    from fluent.syntax import ast, parse

    messages = {}
    for entry in parse(text).body:
        if isinstance(entry, ast.Junk):
            cause = entry.annotations[0].message or "this is not Fluent's syntax"
            raise UnreadableCatalog(_line(text, entry.span.start) if entry.span else None, cause[0].lower() + cause[1:])
        if isinstance(entry, ast.Term):  # Its attributes are each language's own grammar.
            messages[f"-{entry.id.name}"] = Message({"": _as_icu(entry.value)})
        elif isinstance(entry, ast.Message):
            parts = {"": entry.value, **{f".{each.id.name}": each.value for each in entry.attributes}}
            messages.update({entry.id.name + end: Message({"": _as_icu(part)}) for end, part in parts.items() if part})
    return Catalog(messages)


def read_table(text: str) -> Catalog:
    """Cells by row and column. Headings are left out: they are rightly kept, and rightly translated."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=max(",;\t|", key=text[:4096].count))
    try:
        rows = [row for row in reader if any(row)][1:]
    except csv.Error as error:
        raise UnreadableCatalog(reader.line_num, str(error)) from None
    cells = ((number, str(column), cell) for number, row in enumerate(rows) for column, cell in enumerate(row))
    return Catalog(
        {f"{row}.{column}": Message({"": cell}, field=column) for row, column, cell in cells}, rows=len(rows)
    )


def _as_icu(node: Pattern | SyntaxNode) -> str:
    """A Fluent pattern in ICU's syntax, so that one reader finds the placeholders and plural forms of both."""
    from fluent.syntax import ast

    match node:
        case ast.Pattern():
            return "".join(map(_as_icu, node.elements))
        case ast.TextElement() | ast.Literal():
            return re.sub("[{}#]", "_", node.value)
        case ast.Placeable():
            return _as_icu(node.expression)
        case ast.VariableReference():
            return f"{{{node.id.name}}}"
        case ast.FunctionReference():
            return "".join(map(_as_icu, node.arguments.positional))
        case ast.SelectExpression():
            branches = {}
            for each in node.variants:
                name = each.key.name if isinstance(each.key, ast.Identifier) else f"={each.key.value}"
                branches[name] = _as_icu(each.value)
                if each.default:
                    branches.setdefault("other", branches[name])
            variable = re.fullmatch(r"\{([\w-]+)\}", _as_icu(node.selector))
            kind = "plural" if variable and all(name in CATEGORIES or name[0] == "=" for name in branches) else "select"
            options = node.selector.arguments.named if isinstance(node.selector, ast.FunctionReference) else []
            if any(each.value.value == "ordinal" for each in options):
                kind = "selectordinal"
            body = " ".join(f"{name} {{{text}}}" for name, text in branches.items())
            return f"{{{variable[1] if variable else '_'}, {kind}, {body}}}"
    return "<reference/>"


def _line(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
