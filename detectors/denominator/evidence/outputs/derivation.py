"""Whether an output was derived from its source: not a copy, not cut short, and with the same keys."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import compress, islice
from typing import TypeVar

from denominator import limits
from denominator.evidence.formats.text import decode, is_binary
from denominator.evidence.outputs import Shortfall, ShortfallKind, prose
from denominator.evidence.outputs.catalogs.comparing import SourceCatalog, listed_keys
from denominator.evidence.outputs.catalogs.reading import catalog_format, read_catalog, require_comparable
from denominator.evidence.outputs.prose import Prose, weigh
from denominator.patterns import regex

_COPY_SHARE = 0.8
__all__ = ["Shortfall", "ShortfallKind", "compare"]

_NO_WHITE_SPACE = dict.fromkeys(point for point in range(0x3001) if chr(point).isspace())
_Item = TypeVar("_Item")

_FEWEST_WORDS = 4
_RUN = 3
_SHORTEST_MEASURED = 60  # Letters. The length of a sentence or two varies too much between languages.
# Shares of the source's prose. Real translations keep 0.59 or more (measured on FastAPI's pages).
_FAR_LESS = 0.4
_HALF = 0.55
_SUSPICIOUSLY_LESS = 0.6
_NOTICEABLY_LESS = 0.9
_WORDIER = 1.3
_DENSE = regex("[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]")
_ELISION = regex(
    r"(?:^|[\[(<])[\W_]{0,12}(?:"
    r"(?:the )?(?:rest|remainder|remaining) (?:of )?(?:the |this )?"
    r"(?:document|file|page|content|text|translation|section)s?"
    r"\b[^\n]{0,40}?\b(?:omitted|unchanged|same|truncated|continues?|follows?|here|(?:not |un)translated|skipped)"
    r"|(?:(?:content|text|translation|output|document|sections?) )?"
    r"(?:omitted|truncated|shortened) (?:for brevity|due to length)"
    r"|(?:content|translation|document) (?:continues|truncated|omitted)"
    r")[^\n\])>]{0,40}(?:[\])>]|$)",
    re.I | re.M,
)


def compare(source_path: str, source: bytes, output_path: str, output: bytes) -> list[Shortfall]:
    """Every way in which `output` falls short of being derived from `source`. Raises `Unavailable`."""
    source_form, output_form = _form(source_path), _form(output_path)
    are_pages = source_form in prose.FORMATS.values() and output_form in prose.FORMATS.values()
    are_catalogs = catalog_format(source_path) and catalog_format(output_path)
    if are_pages or are_catalogs:
        if source == output and len(source) > limits.COMPARED_BYTES:
            return [Shortfall(ShortfallKind.COPY, f"is a copy of {source_path}: the bytes are the same")]
        require_comparable(output_path, output)
        require_comparable(source_path, source)
    if are_pages and not is_binary(source) and not is_binary(output):
        return _compare_pages(source_path, source_form, source, output_form, output)
    if are_catalogs and (catalog := SourceCatalog(source_path, source, source)).catalog:
        return list(_compare_catalogs(catalog, output_path, output))
    if source_form == output_form and source.strip() and _squeezed(source) == _squeezed(output):
        how = "the bytes are the same" if source == output else "only white space differs"
        return [Shortfall(ShortfallKind.COPY, f"is a copy of {source_path}: {how}")]
    return []


def _form(path: str) -> str:
    name = path.rpartition("/")[2].lower()
    suffix = name.rpartition(".")[2] if "." in name else "txt"
    return prose.FORMATS.get(suffix) or catalog_format(name) or suffix


def _compare_pages(path: str, source_form: str, source: bytes, output_form: str, output: bytes) -> list[Shortfall]:
    before, after = prose.read_page(source_form, decode(source)), prose.read_page(output_form, decode(output))
    same_format = source_form == output_form
    copied = _copied_prose(path, before, after) if same_format else ()
    return [*copied, *_lost_prose(path, before, after, same_format)]


def _compare_catalogs(source: SourceCatalog, path: str, data: bytes) -> Iterator[Shortfall]:
    result = source.compare(path, data)
    if result.damage:
        yield Shortfall(ShortfallKind.CUT_SHORT, f"does not parse: {result.damage}")
        return
    total, is_keyed = len(result.owed), source.is_keyed_like(path)
    for kind in ShortfallKind if is_keyed else [ShortfallKind.COPY]:
        keys = [key for key, fault in result.faults.items() if fault.kind is kind]
        if keys and kind is ShortfallKind.COPY:
            yield Shortfall(kind, f"is a copy of {source.path}: {len(keys)} of its {total} values are the same")
        elif keys:
            verb = "lacks" if kind is ShortfallKind.KEYS else "has not finished"
            yield Shortfall(kind, f"{verb} {len(keys)} of the {total} keys of {source.path}: {listed_keys(keys)}")
    if is_keyed:
        yield from result.doubts
        return
    had, has = (each.rows if each else None for each in (source.catalog, read_catalog(path, data)))
    if had is not None and has is not None and has < had:
        # One row may be a title.
        yield _cut(f"it has {has} of the {had} rows of {source.path}", certain=has < had - 1 or has <= 0.75 * had)


def _squeezed(data: bytes) -> bytes | str:
    return data if is_binary(data) else decode(data).translate(_NO_WHITE_SPACE)


def _copied_prose(source_path: str, source: Prose, output: Prose) -> Iterator[Shortfall]:
    if min(len(source.words), len(output.words)) < _FEWEST_WORDS:
        if len(source.words) > 1 and source.words == output.words:
            yield Shortfall(ShortfallKind.COPY, f"may be a copy of {source_path}: its few words are the same", False)
        return
    share = _share_found(output, source)
    # A banner can outweigh a short page, but a page that gained more than that was added to.
    if share < 1 and output.weight - source.weight < min(200, 3 * source.weight):
        share = max(share, _share_found(source, output))
    if share >= _COPY_SHARE:
        yield Shortfall(ShortfallKind.COPY, f"is a copy of {source_path}: {share:.0%} of its prose is the same")


def _lost_prose(source_path: str, source: Prose, output: Prose, same_format: bool) -> Iterator[Shortfall]:
    ratio = output.weight / source.weight if source.weight else 1.0
    amount = f"{ratio:.0%} as much prose as {source_path}"
    lost = _lost_structure(source, output) if same_format else ""
    # A wordier language can make up in length for whole sections.
    lost_most = source.headings - output.headings >= max(2, output.headings) and ratio < _WORDIER
    notes = _ELISION.findall(output.text)
    if len(notes) > len(_ELISION.findall(source.text)):
        yield _cut(f"it says {notes[-1].strip()[:80]!r}")
    elif output.open_fence and not source.open_fence:
        yield _cut("it ends inside a code block")
    elif len(source.words) < _FEWEST_WORDS:
        return
    elif lost and (ratio < 1 or lost_most):
        yield _cut(f"it has {amount}, and {lost}", certain=ratio < _NOTICEABLY_LESS or lost_most)
    elif ratio < (_FAR_LESS if source.weight >= _SHORTEST_MEASURED else _FAR_LESS / 2):
        yield _cut(f"it has {amount}")
    elif ratio < _SUSPICIOUSLY_LESS and source.weight >= _SHORTEST_MEASURED:
        # How much a dense script saves varies too widely for length alone to settle it.
        is_long = source.weight >= (20 if _DENSE.search(output.text) else 4) * _SHORTEST_MEASURED
        yield _cut(f"it has {amount}", certain=ratio < _HALF and is_long)


def _cut(reason: str, certain: bool = True) -> Shortfall:
    return Shortfall(ShortfallKind.CUT_SHORT, f"{'is' if certain else 'may be'} cut short: {reason}", certain)


def _lost_structure(source: Prose, output: Prose) -> str:
    counts = (("headings", output.headings, source.headings), ("code blocks", output.code_blocks, source.code_blocks))
    return " and ".join(f"{has} of its {had} {what}" for what, has, had in counts if had and has <= 0.75 * had)


def _share_found(page: Prose, other: Prose) -> float:
    """How much of `page` lies in runs of words that `other` has too. Shared names and terms alone make no run.

    Zero where it has too few of the other's words to be a copy, as a translation does.
    """
    if weigh(list(filter(set(other.words).__contains__, page.words))) / page.weight < _COPY_SHARE:
        return 0.0
    margin = [False] * (_RUN - 1)
    starts = [*margin, *map(set(_runs(other.words)).__contains__, _runs(page.words)), *margin]
    return weigh(list(compress(page.words, map(any, _runs(starts))))) / page.weight


def _runs(items: list[_Item]) -> Iterator[tuple[_Item, ...]]:
    return zip(*(islice(items, step, None) for step in range(_RUN)), strict=False)
