"""Which of a source's messages an output owes, and which of those it has."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from denominator.errors import Unavailable
from denominator.evidence.outputs import Shortfall, ShortfallKind
from denominator.evidence.outputs.catalogs import Catalog, Message, UnreadableCatalog, plurals
from denominator.evidence.outputs.catalogs.faults import fault_of
from denominator.evidence.outputs.catalogs.locales import language_of, locale_in
from denominator.evidence.outputs.catalogs.placeholders import parts_of
from denominator.evidence.outputs.catalogs.reading import TABLES, catalog_format, read_catalog
from denominator.evidence.outputs.catalogs.xcstrings import locales_in
from denominator.evidence.outputs.prose import words
from denominator.model import Remedy, counted, shortlist
from denominator.patterns import regex

_ONLY_FOR_MESSAGES = ("arb", "po", "strings", "xcstrings", "ftl", "xml")
_COPY_SHARE = 0.8
_FEWEST_WORDS = 4
_KEPT_SHARE = 0.02  # People leave a few examples and commands as they are.
_NOT_TEXT = regex(
    r"\b(?:https?|mailto):\S+|</?[A-Za-z][^<>]*>|`[^`]*`|@:\S+"
    r"|^#[0-9a-fA-F]{3,8}$|^[@/][\w/.:-]+$|^[\w.+-]+@[\w.-]+$|^[\w/-]+\.(?:png|jpe?g|svg|gif|webp|html|md)$"
)
# In capitals only, and not for a source in capitals: "todo" is Spanish.
_TO_DO = regex(r"\W*(?:TODO|TBD|FIXME)(?:\W*$|[:\]])")
_PLAIN_WORD = regex(r"(?<!\S)[^\W\d_]+(?=[.,:;!?…]*(?!\S))")


class KeyFault(NamedTuple):
    """Why a key is not done. `reason` is a phrase that follows the key."""

    kind: ShortfallKind
    reason: str


@dataclass
class CatalogComparison:
    """One output against its source. `doubts` are what only warns."""

    owed: Sequence[str]
    faults: dict[str, KeyFault] = field(default_factory=dict)
    doubts: list[Shortfall] = field(default_factory=list)
    damage: UnreadableCatalog | None = None
    old_gaps: int = 0
    """How many of the keys that it lacks were lacking at the base too."""


class SourceCatalog:
    """A source as the base and the present have it. Raises `Unavailable` if either does not parse."""

    def __init__(self, path: str, before: bytes | None, now: bytes | None, *, in_place: bool = False) -> None:
        self.path, self._in_place = path, in_place
        self._versions = [data for data in (before, now) if data is not None]
        first = self._read(before, " at the base" if before != now else "")
        last = first if now in (before, None) else self._read(now, "")
        self.catalog = last or first
        self._before = first.messages if first else {}
        self.messages = {**self._before, **(last.messages if last else {})}
        self._reworded = {
            key
            for key, old in self._before.items()
            if old != self.messages[key] and _gist(old) != _gist(self.messages[key])
        }
        self.added = [key for key in self.messages if key not in self._before or key in self._reworded]

    @property
    def holds_every_locale(self) -> bool:
        return catalog_format(self.path) == "xcstrings"

    def locales(self) -> list[str]:
        """Those that a file with every locale has or had."""
        return sorted({name for data in self._versions for name in locales_in(data)})

    def is_keyed_like(self, output: str) -> bool:
        """Whether both are compared key by key, and not as tables or pages."""
        forms = {catalog_format(self.path), catalog_format(output)}
        return self.catalog is not None and forms.isdisjoint((None, *TABLES))

    def is_translated_by(self, output: str) -> bool:
        """Other data may rightly keep a sentence, or fill a placeholder in."""
        if catalog_format(output) in TABLES:
            return False
        named = locale_in(output, self.path) or locale_in(self.path, output)
        return bool(named) or catalog_format(self.path) in _ONLY_FOR_MESSAGES

    def compare(
        self, path: str, data: bytes | None, earlier: bytes | None = None, *, added: bool = False, locale: str = ""
    ) -> CatalogComparison:
        """`earlier` is the output at the base. With `added` it owes only what the source gained or reworded."""
        # A new catalog has no old gaps to be excused, so with nothing added it is the whole job.
        is_partial = added and bool(self.added or earlier is not None)
        result = CatalogComparison(self.added if is_partial else list(self.messages))
        try:
            output = None if data is None else read_catalog(path, data, locale or None)
        except UnreadableCatalog as damage:
            result.damage = damage
            result.faults = dict.fromkeys(result.owed, KeyFault(ShortfallKind.CUT_SHORT, "cannot be read"))
            return result
        if output is None and data is not None and catalog_format(path) != catalog_format(self.path):
            return CatalogComparison(())
        output = output or Catalog({})
        old = output if earlier == data else _leniently(path, earlier, locale)
        output = replace(output, locale=locale or locale_in(path, self.path) or output.locale)
        is_translation = added or self.is_translated_by(path)
        if catalog_format(path) == catalog_format(self.path) or (is_translation and locale_in(path, self.path)):
            self._find_copies(result, path, output, old, is_translation)
        for key in result.owed:
            if fault := self._fault(key, output, old if added else None, is_translation):
                result.faults[key] = fault
                result.old_gaps += earlier is not None and key in self._before and self._is_gap(key, old)
        result.doubts += self._doubts(output, old, is_new=is_partial and earlier is None and data is not None)
        return result

    def _read(self, data: bytes | None, when: str) -> Catalog | None:
        try:
            catalog = None if data is None else read_catalog(self.path, data)
        except UnreadableCatalog as damage:
            remedy = Remedy(for_person="Correct it at the base.") if when else Remedy("Correct the file.")
            raise Unavailable(f"{self.path} does not parse{when}: {damage}", remedy, self.path) from None
        if catalog is None:
            return None
        messages = {
            key: Message(each.original) if each.original and (self._in_place or not each.text.strip()) else each
            for key, each in catalog.messages.items()
        }
        return replace(catalog, messages=plurals.folded(messages))

    def _find(self, key: str, catalog: Catalog) -> Message | None:
        return plurals.gathered(catalog.messages, key) if self.messages[key].is_plural else catalog.messages.get(key)

    def _is_gap(self, key: str, catalog: Catalog) -> bool:
        message = self._find(key, catalog)
        return message is None or not message.text.strip()

    def _fault(self, key: str, output: Catalog, old: Catalog | None, is_translation: bool) -> KeyFault | None:
        source, message = self.messages[key], self._find(key, output)
        if message is None:
            return KeyFault(ShortfallKind.KEYS, "is missing")
        if not message.text.strip():
            return KeyFault(ShortfallKind.KEYS, "is empty") if any(_gist(source)) else None
        if message.is_fuzzy:
            reason: str | None = "is marked as fuzzy or for review"
        elif _TO_DO.match(message.text) and not (
            source.text.isupper() or _TO_DO.match(source.text.upper().replace("TO DO", "TODO"))
        ):
            reason = "is only marked as to do"
        elif old and key in self._reworded and (was := self._find(key, old)) and _is_kept(was, message):
            reason = "is as it was, though its source was reworded"
        else:
            reason = fault_of(key, source, message, output.locale, output.plurals) if is_translation else None
        return KeyFault(ShortfallKind.UNFINISHED, reason) if reason else None

    def _find_copies(
        self, result: CatalogComparison, path: str, output: Catalog, old: Catalog, is_translation: bool
    ) -> None:
        if self._is_variant(path, output) or (
            self._in_place and catalog_format(path) not in ("po", "xml", "xcstrings")
        ):
            return
        labels = self._label_fields(output)
        texts = {
            key: found
            for key in result.owed
            if (message := self._find(key, output)) and message.field not in labels and (found := _words(message))
        }
        same = [
            key
            for key, found in texts.items()
            if found == _words(self.messages[key]) or (key in self._reworded and found == _words(self._before[key]))
        ]
        size = sum(len(texts[key]) for key in same)
        is_whole = len(same) >= _COPY_SHARE * len(texts)
        # "OK" and "Status" are the same in many languages, but not all of a catalog is.
        is_everything = len(same) > 1 and len(result.owed) == len(self.messages)
        if not (is_whole and (size >= _FEWEST_WORDS or is_everything)):
            same = [key for key in same if is_translation and _is_sentence(self.messages[key])]
            if len(same) <= _KEPT_SHARE * len(texts):
                same = [key for key in same if self._find(key, old) != self._find(key, output)]
        result.faults.update(dict.fromkeys(same, KeyFault(ShortfallKind.COPY, f"is as in {self.path}")))

    def _is_variant(self, path: str, output: Catalog) -> bool:
        """Whether it is the source's own language for another region, as en-GB. Chinese and Serbian change script."""
        here = locale_in(self.path, path) or (self.catalog.locale if self.catalog else "") or "en"
        there = output.locale if self.holds_every_locale else locale_in(path, self.path)
        return here != there and language_of(here) == language_of(there) not in ("zh", "sr")

    def _label_fields(self, output: Catalog) -> set[str]:
        """Fields that every record keeps (ids, notes for translators) beside one that nearly every record changes."""
        pairs = [
            (each, self.messages[key]) for key, each in output.messages.items() if each.field and key in self.messages
        ]
        pairs = [(each, source) for each, source in pairs if _words(source)]
        total = Counter(each.field for each, _ in pairs)
        changed = Counter(each.field for each, source in pairs if each.forms != source.forms)
        if max(changed.values(), default=0) < max(2, _COPY_SHARE * max(total.values(), default=0)):
            return set()
        return {name for name, count in total.items() if count > 1 and not changed[name]}

    def _doubts(self, output: Catalog, old: Catalog, is_new: bool) -> Iterator[Shortfall]:
        extra = [
            key
            for key in output.messages
            if key not in self.messages and key not in old.messages
            if not any(name in self.messages and self.messages[name].is_plural for name in plurals.family_names(key))
        ]
        if extra:
            detail = f"has {counted(len(extra), 'key')} that {self.path} does not: {listed_keys(extra)}"
            yield Shortfall(ShortfallKind.KEYS, detail, certain=False)
        if is_new and (older := [key for key in self._before if self._find(key, output) is None]):
            detail = f"is new, and lacks {counted(len(older), 'older key')} of {self.path}: {listed_keys(older)}"
            yield Shortfall(ShortfallKind.KEYS, detail, certain=False)


def listed_keys(keys: Sequence[str]) -> str:
    return shortlist((key[:60] for key in keys), 5)


def _leniently(path: str, data: bytes | None, locale: str) -> Catalog:
    """The run may have mended a catalog that was broken."""
    try:
        return (None if data is None else read_catalog(path, data, locale or None)) or Catalog({})
    except UnreadableCatalog:
        return Catalog({})


def _prose(message: Message) -> str:
    return " ".join(_NOT_TEXT.sub(" ", parts_of(text).words) for text in dict.fromkeys(message.forms.values()))


def _words(message: Message) -> list[str]:
    return words(_prose(message))


def _gist(message: Message) -> tuple[list[str], set[str]]:
    """What a translation must follow. Case and punctuation are each language's own."""
    return _words(message), parts_of(message.text).shown


def _is_kept(was: Message, message: Message) -> bool:
    """Clearing a fuzzy mark, or taking in the new source, confirms a text."""
    return (was.forms, was.original, was.is_fuzzy) == (message.forms, message.original, False)


def _is_sentence(message: Message) -> bool:
    """Names and terms are short, or in capitals."""
    found = _PLAIN_WORD.findall(_prose(message))
    return len(found) > 2 and sum(word.islower() for word in found) > 1
