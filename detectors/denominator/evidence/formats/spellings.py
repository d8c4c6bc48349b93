"""Finds a text however the format spells it: with escapes, entities, colour codes or accents composed another way."""

import html
import json
import unicodedata
from functools import cached_property

from denominator.evidence.formats.text import lines_of, without_colour
from denominator.patterns import regex

_JSON_START = regex(r'\s*+[\[{"]')
_MARKUP_START = regex(r"\s*+<")
_TAG_START = regex(r"\s*+<[A-Za-z/!?]")
_JSON_ESCAPES = regex(r'(?:\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt]))++')
_ENTITY = regex(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")


class Spellings:
    """Supports `wanted in spellings`. The start of the text shows its format, since a command's output has no name."""

    def __init__(self, text: str, *, is_page: bool = False) -> None:
        self._text = text
        self._is_json = bool(_JSON_START.match(text))
        self._is_markup = is_page or bool(_MARKUP_START.match(text))

    def __contains__(self, wanted: str) -> bool:
        return wanted in self._text or any(_composed(wanted) in each for each in self._readings(wanted))

    def line_of(self, wanted: str) -> int | None:
        """The line where it first starts. None if it is absent, or both spans lines and is spelt another way."""
        if (position := self._text.find(wanted)) >= 0:
            return self._text.count("\n", 0, position) + 1
        lines = enumerate(lines_of(self._text), 1)
        return next((n for n, line in lines if _composed(wanted) in _composed(self._unescaped(line))), None)

    def _readings(self, wanted: str) -> tuple[str, ...]:
        # Who asks for a tag does not mean one that the page only displays.
        return (self._plain,) if self._is_markup and _TAG_START.match(wanted) else (self._plain, self._meant)

    @cached_property
    def _plain(self) -> str:
        return _composed(without_colour(self._text))

    @cached_property
    def _meant(self) -> str:
        return _composed(self._unescaped(self._text))

    def _unescaped(self, text: str) -> str:
        text = without_colour(text)
        if self._is_json:
            text = _JSON_ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), text)
        return without_entities(text) if self._is_markup else text


def without_entities(text: str) -> str:
    """Only those that end in a semicolon are read, so `?a=1&copy=2` stays."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
