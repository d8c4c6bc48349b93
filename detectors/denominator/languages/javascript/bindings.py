"""What a JavaScript or TypeScript file imports. A default import's name is `default`; a module with `*` is a glob."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from denominator.languages._tree_sitter import Raw, line_of, named, text_of
from denominator.languages.javascript.shapes import STRINGS, arguments, bare, chain, part, spelling
from denominator.patterns import regex
from denominator.source.module import Import

_SUBSTITUTION = regex(r"\$\{[^{}]*\}")
_LOADERS = (["require"], ["import"], ["require", "resolve"], ["import.meta", "resolve"])


def of_statement(raw: Raw) -> list[Import]:
    """The imports of an `import` or an `export … from`."""
    source, bound = raw.child_by_field_name("source"), []
    pending = named(raw)[::-1]
    while pending:
        each = pending.pop()
        if each.type in ("import_clause", "named_imports", "export_clause"):
            pending += reversed(named(each))
        elif each.type == "identifier":
            bound.append(("default", text_of(each)))
        elif each.type in ("import_specifier", "export_specifier"):
            bound.append((spelling(part(each, "name")), spelling(part(each, "alias") or part(each, "name"))))
        elif each.type in ("namespace_import", "namespace_export", "import_require_clause"):
            source = source or each.child_by_field_name("source")
            bound.append(("", spelling(next(iter(named(each)), None))))
    unnamed = ("*", "*") if raw.type == "export_statement" else ("", "")
    return [Import(spelling(source), *each, line_of(raw)) for each in bound or [unnamed]] if source else []


def of_call(call: Raw) -> list[Import]:
    """What a call or a `new` loads, under no name."""
    return [Import(module, "", "", line_of(call)) for module in _loaded(call)]


def of_binding(target: Raw, value: Raw) -> list[Import]:
    """The imports of `const a = require("m")`, `const { a } = await import("m")` and `const a = require("m").a`."""
    name = ""
    if value.type == "member_expression":
        name, value = text_of(part(value, "property")), part(value, "object") or value
    if value.type == "await_expression":
        value = bare(value.named_children[-1])
    if value.type != "call_expression" or text_of(part(value, "function"))[:8] not in ("require", "import"):
        return []
    bound = [(name, text_of(target))] if target.type == "identifier" else []
    if target.type == "object_pattern" and not name:
        bound = [(spelling(part(each, "key") or each), text_of(part(each, "value") or each)) for each in named(target)]
    return [Import(module, *each, line_of(value)) for module in _loaded(value) for each in bound]


def _loaded(call: Raw) -> Iterator[str]:
    callee = part(call, "function") or part(call, "constructor")
    if callee is None or callee.end_byte - callee.start_byte > len("import.meta.globEager"):
        return
    names = chain(callee)
    if names[0] not in ("require", "import", "import.meta", "URL") or callee.type == "call_expression":
        return
    given = arguments(call)
    first = _pattern(given[0]) if given else ""
    if names in _LOADERS and first:
        yield first
    elif names == ["URL"] and first and [text_of(each) for each in given[1:]] == ["import.meta.url"]:
        yield first if first.startswith((".", "/")) else f"./{first}"
    elif names == ["require", "context"] and first:
        yield posixpath.join(first, "*" if given[1:] and given[1].type == "false" else "**/*")
    elif names in (["import.meta", "glob"], ["import.meta", "globEager"]) and given:
        patterns = map(_pattern, named(given[0])) if given[0].type == "array" else [first]
        yield from (each for each in patterns if each and not each.startswith("!"))


def _pattern(raw: Raw) -> str:
    """A specifier, with `*` for each part that is computed. Empty if not even its folder is known."""
    pieces = []
    while raw.type == "binary_expression" and (left := part(raw, "left")) and (right := part(raw, "right")):
        pieces.append(right)
        raw = left
    written = "".join(spelling(each) if each.type in STRINGS else "*" for each in [raw, *reversed(pieces)])
    pattern = _SUBSTITUTION.sub("*", written)
    return "" if pattern.startswith("*") else pattern
