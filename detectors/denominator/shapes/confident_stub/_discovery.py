"""How code comes to run without the project naming it: a library offers it, or something looks it up."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from itertools import islice

from denominator.api import (
    Reference,
    SourceIndex,
    Usage,
    imports_of,
    is_production_path,
    language_for,
    lines_near,
    regex,
)
from denominator.shapes.confident_stub._units import UNITS, Part, UnitSite

# README.md, docs/api/orders.rst
_MANUAL = regex(r"(?:^|/)(?:readme|api|usage)[^/]*$|(?:^|/)(?:docs?|website|guides?)/", re.IGNORECASE)
_REFERENCE = regex(r"^readme|\b(?:api|sdk|usage|reference)\b", re.IGNORECASE)
_WORKING_NOTES = regex(
    r"plan|spec|design|adr|todo|task|stor(?:y|ies)|summary|report|review|archive|architecture|implement|(?:^|/)\.",
    re.IGNORECASE,
)
# `export * from "./sale"`, `.. automodule:: shop.sale`, and `"./sale": "./dist/sale.js"` in a manifest
_WHOLE_MODULE = (
    r"\b{0} import \*"
    r"|^[ \t]*(?:export \*|pub use(?=.*\*;)|\.\. automodule::|:::|(?:module\.)?exports\b.{{0,80}}require"
    r'|"(?:main|import|default|\./.{{0,80}})":).{{0,200}}\b{0}\b'
)
# class Store(ABC):
_PLAIN_TYPE = r"\b(?:class|interface|protocol|type) {0}(?:\((?:ABC|Protocol)\))?(?::\s*$| \{{| struct)"
# getattr(self, f"handle_{kind}"), this[`on${event}`]
_BUILT_NAME = r"""(?:getattr\(.*|\[)f?["'`]{0}(?:\$?\{{|%s|["'] ?\+)|startswith\(["']{0}["']"""
# `remove: (id: string) => void;`, and `Pick<Actions, "remove">`
_ACTION_TYPE = r"\s*{0}\??: (?:\(.*\) => (?:void|Promise<.*>)|\w+\[\W{0}\W\]);?\s*$|.*\bPick<"
# handle_ in handle_refund, on in onRefund
_PREFIX = regex(r"_*[a-z]+_|[a-z]+(?=[A-Z])")
_FOLDER_LOADERS = ("iter_modules", "walk_packages", "spec_from_file_location", "import_module", "readdirSync")
_SIBLINGS_ASKED = 3


def is_manual(path: str) -> bool:
    """Whether a document is written for the project's users."""
    return not (language_for(path) or _WORKING_NOTES.search(path)) and bool(_MANUAL.search(path))


def is_api(source: SourceIndex, site: UnitSite) -> bool:
    """Whether being public is enough for a library to offer a unit."""
    path, references = site.path, source.references
    is_public = site.unit.is_public and imports_of(path).public_is_api
    return is_public and references.is_library(path) and not references.serves_a_program(path)


def is_offered(source: SourceIndex, site: UnitSite) -> bool:
    """Whether a library exports or documents a unit, or the type whose method it is.

    A package that ships a program exports much for its own use, so there only its outermost entry counts.
    """
    (path, unit), references = site, source.references
    if not unit.is_public or not references.is_library(path):
        return False
    is_program, entry = references.serves_a_program(path), imports_of(path).package_entry

    def is_outlet(other: str) -> bool:
        return not (is_program and language_for(other)) or bool(entry and _is_outermost(source, entry, other))

    is_entry = entry and entry.search(path)
    if is_entry and is_outlet(path):
        return True
    outermost = [each.name for each in source.facts(UNITS, path) if each.qualified == each.name and each.is_public]
    for name in [unit.qualified.partition(".")[0]] if unit.qualified else outermost:
        for each in references.named(name, tests=False):
            if each.usage == Usage.EXPORT and each.path != path and is_outlet(each.path):
                return True
            if is_manual(each.path) and (not is_program or _teaches(source, each, unit.name)):
                return True
    stem = posixpath.splitext(posixpath.basename(posixpath.dirname(path) if is_entry else path))[0]
    whole = re.compile(_WHOLE_MODULE.format(re.escape(stem)), re.MULTILINE)
    return _is_said(source, whole, stem, filter(is_outlet, references.files_with(stem, tests=False)))


def _teaches(source: SourceIndex, mention: Reference, name: str) -> bool:
    """Whether a page shows others how to use it. Most of a program's documents only tell how the program works."""
    text = source.text(mention.path)
    is_imported = re.match(r"\s*(?:from|import|use|const .*require)\b", text.split("\n")[mention.line - 1])
    return name in text and bool(is_imported or _REFERENCE.search(mention.path))


def _is_outermost(source: SourceIndex, entry: re.Pattern[str], path: str) -> bool:
    """Whether a file is a package's entry, with no other in a folder above it."""
    folders = (posixpath.dirname(each) for each in source.all_paths() if entry.search(each))
    return bool(entry.search(path)) and not any(posixpath.dirname(path).startswith(f"{each}/") for each in folders)


def is_discovered(source: SourceIndex, site: UnitSite) -> bool:
    """Whether something may find a unit by its folder, by its type's base, or by a name that it builds."""
    path, unit = site
    if unit.part == Part.MODULE:
        return _is_folder_listed(source, path) or _has_unimported_siblings(source, path)
    if unit.part == Part.ACTION:
        # A key that no type of the project declares is a library's.
        return not any(types_an_action(source, it, unit.name) for it in source.references.named(unit.name, tests=False))
    if unit.is_override:
        return not _is_the_projects_demand(source, site)
    may_override = not all(_is_plain_type(source, base) for base in unit.bases)
    return may_override or _is_dispatched(source, site) or _is_a_convention(source, site)


def _is_the_projects_demand(source: SourceIndex, site: UnitSite) -> bool:
    """Whether an application's own interface asks for a method, so that only the application can call it."""
    name, references = site.unit.name, source.references
    if references.is_library(site.path) and not references.serves_a_program(site.path):
        return False
    return any(
        each.name == name and each.kind == "method" and not each.in_test
        for path in filter(language_for, references.files_with(name, tests=False))
        if not source.foreign(path) and all(unit.name != name for unit in source.facts(UNITS, path))
        for each in references.defined_in(path)
    )


def types_an_action(source: SourceIndex, mention: Reference, name: str) -> bool:
    line = source.text(mention.path).split("\n")[mention.line - 1]
    return bool(language_for(mention.path) and re.match(_ACTION_TYPE.format(name), line))


def _is_said(source: SourceIndex, pattern: re.Pattern[str], cue: str, paths: Iterable[str]) -> bool:
    return any(pattern.search(line) for path in paths for line in lines_near(cue, source.text(path)))


def _is_plain_type(source: SourceIndex, name: str) -> bool:
    """Whether the project defines it and derives it from nothing, so that no framework stands behind it."""
    plain = re.compile(_PLAIN_TYPE.format(re.escape(name)), re.MULTILINE)
    paths = filter(language_for, source.references.files_with(name, tests=False))
    return name in ("ABC", "object") or _is_said(source, plain, name, paths)


def _is_a_convention(source: SourceIndex, site: UnitSite) -> bool:
    """Whether older files define the same name too, as they do for a hook that a framework looks up."""
    name, references = site.unit.name, source.references
    older = [path for path in references.files_with(name, tests=False) if not source.is_changed(path)]
    defining = (
        path
        for path in older
        if path != site.path
        and any(each.usage == Usage.DEFINITION and not each.in_test for each in references.in_file(path, name))
    )
    return len(older) > 1 and len(list(islice(defining, 2))) > 1


def _is_dispatched(source: SourceIndex, site: UnitSite) -> bool:
    prefix = _PREFIX.match(site.unit.name)
    if not prefix:
        return False
    built = re.compile(_BUILT_NAME.format(prefix[0]))
    others = source.references.files_with(prefix[0], tests=False) if prefix[0].endswith("_") else ()
    return _is_said(source, built, prefix[0], (site.path, *others))


def _is_folder_listed(source: SourceIndex, path: str) -> bool:
    folder = posixpath.dirname(path)
    name = re.escape(posixpath.basename(folder))
    named = re.compile(rf"[\"'/.]{name}[\"'/]|{name}\.(?:__path__|\{{)")
    loaders = (other for word in _FOLDER_LOADERS for other in source.references.files_with(word, tests=False))
    return any(
        posixpath.dirname(other) == folder or (folder and named.search(source.text(other)))
        for other in filter(language_for, loaders)
    )


def _has_unimported_siblings(source: SourceIndex, path: str) -> bool:
    """If nothing imports the older modules of a folder either, they are found in some other way."""
    older = (
        other
        for other in source.all_paths()
        if posixpath.dirname(other) == posixpath.dirname(path)
        and language_for(other) is language_for(path)
        and is_production_path(other)
        and not source.is_changed(other)
        and not any(each.is_found for each in source.facts(UNITS, other) if each.part == Part.MODULE)
    )
    asked = list(islice(older, _SIBLINGS_ASKED))
    return len(asked) > 1 and not any(any(source.references.users_of(other, tests=False)) for other in asked)
