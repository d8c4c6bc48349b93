"""Translations that a project's file names give away."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from denominator.authoring.drafting.writing import is_literal, scalar
from denominator.evidence.outputs.catalogs.locales import LANGUAGES
from denominator.patterns import regex
from denominator.source.roles import foreign_by_path, is_test_path

SOURCE_LOCALES = ("en", "en-US", "en_US", "en-GB", "en_GB")

_LOCALE = rf"(?:{LANGUAGES})(?:[-_](?:(?i:hans|hant|latn|cyrl)|r?[A-Z]{{2}}|br|cn|tw|419))?"
_IN_PATH = regex(rf"(?<![^/._-]){_LOCALE}(?=[/.])")
_PAGE = r"\.(?:mdx?|rst|txt|html|adoc)"
_TRANSLATED = regex(rf"{_PAGE}|\.(?:json|ya?ml|toml|po|xml|strings|properties|arb|ftl|xlf|xliff|res[xw])")
_ANY_LOCALE = r"[a-z]{2,3}(?:[-_@][A-Za-z0-9]{2,8}){0,2}"
_MANY = 10


@dataclass(frozen=True)
class Translation:
    """`produces` has `{locale}`. Both templates have `{page}` where there are several sources.

    A file that holds every locale has no `locales`.
    """

    locales: list[str]
    produces: str
    source: str
    sources: int

    def derivation(self, source: str) -> str:
        """The value of `from`. Catalogs nearly always have gaps already, so they owe only what a run adds."""
        is_page = re.search(rf"{_PAGE}$", source)
        return scalar(source) if is_page else f"{{file: {scalar(source)}, keys: added}}"


def is_common_locale(name: str) -> bool:
    """Stricter than a catalog's `is_locale`, because here any name may be asked about, such as `it-is`."""
    return re.fullmatch(_LOCALE, name) is not None


def translations(files: Collection[str]) -> list[Translation]:
    """Files that differ from one in the source language by their locale alone, the largest matrix first."""
    seen: dict[tuple[str, str], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for path in files:
        suffix = posixpath.splitext(path)[1]
        if _TRANSLATED.fullmatch(suffix) and is_literal(path) and not (is_test_path(path) or foreign_by_path(path)):
            for found in _IN_PATH.finditer(path):
                seen[path[: found.start()], suffix][found[0]].add(path[found.end() :])
    matrices = [each for (start, _), rests in sorted(seen.items()) for each in _matrices(start, rests, files)]
    matrices += [
        Translation([], path, path, 1)
        for path in sorted(files)
        if path.endswith(".xcstrings") and is_literal(path) and not (is_test_path(path) or foreign_by_path(path))
    ]
    # A lone pair beside a real matrix is more likely chance.
    telling = [each for each in matrices if each.sources * len(each.locales) != 1] or matrices
    return sorted(telling, key=lambda each: -each.sources * len(each.locales))


def _gettext_template(start: str, rests: dict[str, set[str]], files: Collection[str]) -> Translation | None:
    """`po/app.pot` beside `po/de.po` or `po/de/LC_MESSAGES/app.po`."""
    endings = set().union(*rests.values())
    if len(endings) > 1 or not (rest := endings.pop()).endswith(".po"):
        return None
    templates = [path for path in files if path.endswith(".pot") and path.startswith(start) and is_literal(path)]
    return Translation(sorted(rests), f"{start}{{locale}}{rest}", templates[0], 1) if len(templates) == 1 else None


def _matrices(start: str, rests: dict[str, set[str]], files: Collection[str]) -> Iterator[Translation]:
    origin = next((name for name in SOURCE_LOCALES if name in rests), None)
    if not origin and (template := _gettext_template(start, rests, files)):
        yield template
        return
    # With no locale in its name, as `values/` beside `values-de/` or README.md beside README.de.md.
    source = start + origin if origin else start[:-1]
    if not origin and not start.endswith(tuple("._-")):
        return
    others = {name: found for name, found in rests.items() if name != origin}
    shared = sorted({rest for found in others.values() for rest in found if source + rest in files})
    locales = sorted(name for name, found in others.items() if not found.isdisjoint(shared))
    if not locales:
        return
    rest = shared[0]
    if len(shared) > 1 and (folder := posixpath.commonprefix(shared).rpartition("/"))[1]:
        rest = f"{folder[0]}/{{page}}{posixpath.splitext(rest)[1]}"
    if len(shared) == 1 and len(locales) >= _MANY:  # Among so many, a rare language's code is no other word.
        named = (re.fullmatch(f"{re.escape(start)}({_ANY_LOCALE}){re.escape(rest)}", path) for path in files)
        locales = sorted({*locales, *(found[1] for found in named if found and found[1] != origin)})
    yield Translation(locales, f"{start}{{locale}}{rest}", source + rest, len(shared))
