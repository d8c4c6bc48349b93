"""The languages that are read: one folder each, whose `__init__.py` declares its `LANGUAGE`."""

from __future__ import annotations

import importlib
import os

from denominator.source.language import ComponentLanguage, FrontEnd, Language

BY_NAME: dict[str, Language] = {
    name: importlib.import_module(f"{__name__}.{name}").LANGUAGE
    for name in sorted(os.listdir(__path__[0]))
    if name.isalnum()
}
LANGUAGES = tuple(language.title for language in BY_NAME.values())
TEST_LANGUAGES = tuple(each.title for each in BY_NAME.values() if not isinstance(each, ComponentLanguage))
"""What a rule on tests claims: a component file holds none."""

_BY_SUFFIX = {suffix: language.name for language in BY_NAME.values() for suffix in language.suffixes}
# Source that has no front end is listed as not judged. Other files are not source at all.
_SOURCE = (*_BY_SUFFIX, ".c", ".cc", ".cpp", ".dart", ".ex", ".lua", ".php", ".rb", ".scala")


def language_of(path: str) -> str | None:
    return _BY_SUFFIX.get(path[path.rfind(".") :])


def language_for(path: str) -> Language | None:
    """The language of a file, or None if no parser reads it."""
    return BY_NAME.get(language_of(path) or "")


def is_source(path: str) -> bool:
    """Whether the suffix is that of a programming language, even one that no parser reads."""
    return path.endswith(_SOURCE)


def front_end(path: str) -> FrontEnd | None:
    language = language_of(path)
    return BY_NAME[language].front_end if language else None
