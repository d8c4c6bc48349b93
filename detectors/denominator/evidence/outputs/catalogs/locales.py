"""The locale that a file's name gives, and the plural forms of its language."""

from __future__ import annotations

import functools
import re
from collections.abc import Collection

from denominator.evidence.outputs.catalogs import CATEGORIES
from denominator.patterns import regex

LANGUAGES = (
    "af|am|ar|az|be|bg|bn|br|bs|ca|ckb|cs|cy|da|de|el|en|eo|es|et|eu|fa|fi|fil|fr|ga|gd|gl|gu|he|hi|hr|hu|hy|id|is|it|iw"
    "|ja|ka|kk|km|kn|ko|ku|ky|lb|lo|lt|lv|mk|ml|mn|mr|ms|mt|my|nb|ne|nl|nn|no|pa|pl|pt|ro|ru|si|sk|sl|sq|sr|sv|sw|ta|te"
    "|th|tl|tr|ug|uk|ur|uz|vi|yue|zh|zu"
)
_TAG = rf"(?:{LANGUAGES})(?:[-_+](?i:hans|hant|latn|cyrl))?(?:[-_+](?:r?[A-Z]{{2}}|[a-z]{{2}}|419))?"
_IN_PATH = regex(rf"(?<![^/._+-]){_TAG}(?=[/.@])")
_EXACT = {"zero": "=0", "one": "=1", "two": "=2"}


def is_locale(name: str) -> bool:
    return re.fullmatch(_TAG, name) is not None


def locale_in(path: str, other: str) -> str:
    """The locale that tells a path from another, as `de` in `values-de/strings.xml`."""
    shared = _IN_PATH.findall(other)
    return next((tag for tag in reversed(_IN_PATH.findall(path)) if tag not in shared), "")


def language_of(locale: str) -> str:
    return re.split("[-_+@]", locale)[0].lower()


def lacking_forms(locale: str, present: Collection[str], *, ordinal: bool = False) -> list[str]:
    """The plural categories that the language needs and that are not `present`. `=1` may stand for `one`."""
    needed = categories_of(language_of(locale), ordinal)
    if len(needed) < 2:
        return []
    return [
        name
        for name in CATEGORIES
        if name in needed and name not in present and not (_EXACT.get(name) in present and needed[name] <= 2)
    ]


@functools.cache
def categories_of(language: str, ordinal: bool = False) -> dict[str, int]:
    """Each category with its largest count up to 200, so those for fractions and millions are not demanded."""
    from babel import Locale, UnknownLocaleError

    try:
        known = Locale.parse(language)
    except (UnknownLocaleError, ValueError):
        return {}
    rule = known.ordinal_form if ordinal else known.plural_form
    return {rule(number): number for number in range(201)}
