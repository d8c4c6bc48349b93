"""Translations that a project's file names give away."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from denominator.authoring.drafting.writing import is_literal
from denominator.patterns import regex
from denominator.source.roles import foreign_by_path, is_test_path

SOURCE_LOCALES = ("en", "en-US", "en_US", "en-GB", "en_GB")

_LANGUAGES = (
    "af|am|ar|az|be|bg|bn|bs|ca|cs|cy|da|de|el|en|eo|es|et|eu|fa|fi|fil|fr|ga|gl|gu|he|hi|hr|hu|hy|id|is|it|ja|ka|kk|km"
    "|kn|ko|lt|lv|mk|ml|mn|mr|ms|my|nb|ne|nl|nn|no|pa|pl|pt|ro|ru|sk|sl|sq|sr|sv|sw|ta|te|th|tr|uk|ur|uz|vi|zh"
)
_LOCALE = rf"(?:{_LANGUAGES})(?:[-_](?:(?i:hans|hant|latn|cyrl)|r?[A-Z]{{2}}|br|cn|tw|419))?"
_IN_PATH = regex(rf"(?<![^/._-]){_LOCALE}(?=[/.])")
_TRANSLATED = regex(r"\.(?:mdx?|rst|txt|html|adoc|json|ya?ml|toml|po|xml|strings|properties|arb|ftl|xlf|resx)")


@dataclass(frozen=True)
class Translation:
    """`produces` has `{locale}`. Both templates have `{page}` where there are several sources."""

    locales: list[str]
    produces: str
    source: str
    sources: int


def is_locale(name: str) -> bool:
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
    # A lone pair beside a real matrix is more likely chance.
    telling = [each for each in matrices if each.sources * len(each.locales) > 1] or matrices
    return sorted(telling, key=lambda each: -each.sources * len(each.locales))


def _matrices(start: str, rests: dict[str, set[str]], files: Collection[str]) -> Iterator[Translation]:
    origin = next((name for name in SOURCE_LOCALES if name in rests), None)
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
    yield Translation(locales, f"{start}{{locale}}{rest}", source + rest, len(shared))
