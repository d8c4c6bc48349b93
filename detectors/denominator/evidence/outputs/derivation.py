"""Whether an output was derived from its source: not a copy, not cut short, and with the same keys."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress, islice
from typing import TypeVar

from denominator import limits
from denominator.errors import Unavailable
from denominator.evidence.formats.text import decode, is_binary
from denominator.evidence.formats.yaml_nodes import TooLarge
from denominator.evidence.outputs import Shortfall, ShortfallKind, catalogs, prose
from denominator.evidence.outputs.catalogs import Catalog, Key
from denominator.evidence.outputs.prose import Prose, weigh, words
from denominator.model import Remedy
from denominator.patterns import regex

_COPY_SHARE = 0.8
__all__ = ["Shortfall", "ShortfallKind", "compare"]

_TOO_LARGE_REMEDY = Remedy("Split the file.", for_person="Or leave `from` off its step.")
_TABLES = ("csv", "tsv")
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
_LOCALE = regex(r"[a-z]{2,3}(?:[-_][A-Za-z0-9]{2,4}){0,2}")
_PLURAL = regex(r"(?:^|[_.-])(?:zero|one|two|few|many|other|plural)$")
_NOT_TEXT = regex(
    r"\b(?:https?|mailto):\S+|\{\{[^{}]*\}\}|[%$]?\{[\w.$]*\}|%(?:\d+\$|\(\w+\))?[-+#\d.]*l*[A-Za-z@]|</?[A-Za-z][^<>]*>"
    r"|^#[0-9a-fA-F]{3,8}$|^[@/][\w/.-]+$|^[\w.+-]+@[\w.-]+$|^[\w/-]+\.(?:png|jpe?g|svg|gif|webp|html|md)$"
)
_FEWEST_VALUES = 2


def compare(source_path: str, source: bytes, output_path: str, output: bytes) -> list[Shortfall]:
    """Every way in which `output` falls short of being derived from `source`. Raises `Unavailable`."""
    source_form, output_form = _form(source_path), _form(output_path)
    is_parsed = any(
        source_form in forms and output_form in forms for forms in (prose.FORMATS.values(), catalogs.FORMATS)
    )
    if is_parsed and max(len(source), len(output)) > limits.COMPARED_BYTES:
        if source == output:
            return [Shortfall(ShortfallKind.COPY, f"is a copy of {source_path}: the bytes are the same")]
        path = source_path if len(source) > len(output) else output_path
        message = f"{path} is larger than the limit of {limits.COMPARED_BYTES // limits.MIB} MiB for `from`"
        raise Unavailable(message, _TOO_LARGE_REMEDY, path)
    if source_form in prose.FORMATS.values() and output_form in prose.FORMATS.values():
        if not is_binary(source) and not is_binary(output):
            return _compare_pages(source_path, source_form, source, output_form, output)
    elif source_form in catalogs.FORMATS and output_form in catalogs.FORMATS:
        before, after = _catalog(source_path, source), _catalog(output_path, output)
        if before is not None and after is not None:
            return _compare_catalogs(source_path, source_form, before, output_form, after)
    if source_form == output_form and source.strip() and _squeezed(source) == _squeezed(output):
        how = "the bytes are the same" if source == output else "only white space differs"
        return [Shortfall(ShortfallKind.COPY, f"is a copy of {source_path}: {how}")]
    return []


def _form(path: str) -> str:
    name = path.rpartition("/")[2].lower()
    suffix = name.rpartition(".")[2] if "." in name else "txt"
    return prose.FORMATS.get(suffix) or catalogs.FORMATS.get(suffix, suffix)


def _catalog(path: str, data: bytes) -> catalogs.Catalog | None:
    try:
        return catalogs.read_catalog(_form(path), data)
    except TooLarge as error:
        raise Unavailable(f"{path} {error.problems[0].message}", _TOO_LARGE_REMEDY, path) from None


def _compare_pages(path: str, source_form: str, source: bytes, output_form: str, output: bytes) -> list[Shortfall]:
    before, after = prose.read_page(source_form, decode(source)), prose.read_page(output_form, decode(output))
    same_format = source_form == output_form
    copied = _copied_prose(path, before, after) if same_format else ()
    return [*copied, *_lost_prose(path, before, after, same_format)]


def _compare_catalogs(
    path: str, source_form: str, source: catalogs.Catalog, output_form: str, output: catalogs.Catalog
) -> list[Shortfall]:
    if source_form == "po":  # A template's messages are its keys.
        source = {key: value or str(key[-1]) for key, value in source.items()}
    source, output = _without_locale(source, output)
    copied = _copied_values(path, source, output) if source_form == output_form else ()
    if source_form in _TABLES or output_form in _TABLES:
        in_rows = all(isinstance(key[0], int) for key in (*source, *output))
        return [*copied, *(_lost_rows(path, source, output) if in_rows else ())]
    if source_form != output_form:  # Some formats nest keys, and others join them with dots.
        source, output = _dotted(source), _dotted(output)
    return [*copied, *_changed_keys(path, source, output)]


def _dotted(catalog: catalogs.Catalog) -> catalogs.Catalog:
    return {(".".join(map(str, key)),): value for key, value in catalog.items()}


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


def _without_locale(source: Catalog, output: Catalog) -> tuple[Catalog, Catalog]:
    """Both catalogs, less the top-level keys (`en:`, `de:`) that name their languages."""
    here, there = _only_locale(source), _only_locale(output)
    if not here or not there or here == there:
        return source, output
    return {key[1:]: value for key, value in source.items()}, {key[1:]: value for key, value in output.items()}


def _copied_values(source_path: str, source: Catalog, output: Catalog) -> Iterator[Shortfall]:
    labels = _label_fields(source, output)
    texts = [
        (_text(value), _text(source[key]))
        for key, value in output.items()
        if key in source and _field(key) not in labels and _text(source[key]) and value
    ]
    same = [text for text, original in texts if text == original]
    # One "OK" is the same in many languages.
    if (len(same) >= _FEWEST_VALUES or sum(map(len, same)) >= _FEWEST_WORDS) and len(same) >= _COPY_SHARE * len(texts):
        detail = f"is a copy of {source_path}: {len(same)} of its {len(texts)} text values are the same"
        yield Shortfall(
            ShortfallKind.COPY,
            detail,
            certain=len(same) > _FEWEST_VALUES or sum(map(len, same)) > 2 or source == output,
        )


def _changed_keys(source_path: str, source: Catalog, output: Catalog) -> Iterator[Shortfall]:
    wanted, present = _families(source), _families(output)
    if missing := [key for family, key in wanted.items() if family not in present]:
        yield Shortfall(
            ShortfallKind.KEYS, f"lacks {len(missing)} of the {len(wanted)} keys of {source_path}: {_listed(missing)}"
        )
    if emptied := [
        key for key, value in output.items() if value is not None and not value.strip() and _text(source.get(key))
    ]:
        yield Shortfall(
            ShortfallKind.KEYS, f"leaves {len(emptied)} of the values of {source_path} empty: {_listed(emptied)}"
        )
    if extra := [key for family, key in present.items() if family not in wanted]:
        count = "1 key" if len(extra) == 1 else f"{len(extra)} keys"
        yield Shortfall(ShortfallKind.KEYS, f"has {count} that {source_path} does not: {_listed(extra)}", certain=False)


def _lost_rows(source_path: str, source: Catalog, output: Catalog) -> Iterator[Shortfall]:
    had, has = (len({key[0] for key in table}) for table in (source, output))
    if has < had:
        certain = has < had - 1 or has <= 0.75 * had  # One row may be a title.
        detail = f"{'is' if certain else 'may be'} cut short: it has {has} of the {had} rows of {source_path}"
        yield Shortfall(ShortfallKind.CUT_SHORT, detail, certain)


def _only_locale(catalog: Catalog) -> str | None:
    tops = {str(key[0]) if len(key) > 1 else "" for key in catalog}
    return top if len(tops) == 1 and _LOCALE.fullmatch(top := tops.pop()) else None


def _text(value: str | None) -> list[str]:
    return words(_NOT_TEXT.sub(" ", value)) if value else []


def _field(key: Key) -> Key:
    return key[-1:] if len(key) > 1 else ()


def _label_fields(source: Catalog, output: Catalog) -> set[Key]:
    """Fields that every record keeps (ids, notes for translators) beside a field that nearly every record changes."""
    total = Counter(_field(key) for key in output if _text(source.get(key)))
    changed = Counter(_field(key) for key, value in output.items() if _text(source.get(key)) and value != source[key])
    if not any(field and count > 1 and count >= _COPY_SHARE * max(total.values()) for field, count in changed.items()):
        return set()
    return {field for field, count in total.items() if field and count > 1 and not changed[field]}


def _families(catalog: Catalog) -> dict[Key, Key]:
    """Each key under a name that its other plural forms share."""
    families: dict[Key, Key] = {}
    for key in catalog:
        stem = _PLURAL.sub("", key[-1]) if isinstance(key[-1], str) else key[-1]
        if stem == key[-1] or not _is_plural(key, catalog):
            families[key] = key
        else:
            families.setdefault(key[:-1] if stem == "" else (*key[:-1], stem), key)
    return families


def _is_plural(key: Key, catalog: Catalog) -> bool:
    """`step_one` and `step_two` are no plural forms: those always come with `other`, or with `many`."""
    name = str(key[-1])
    stem = re.sub(r"[a-z]+$", "", name)
    return name.endswith("plural") or any((*key[:-1], stem + form) in catalog for form in ("other", "many"))


def _listed(keys: Iterable[Key]) -> str:
    first, *rest = (".".join(map(str, key))[:60] for key in keys)
    return ", ".join([first, *rest[:4]]) + (f" and {len(rest) - 4} more" if len(rest) > 4 else "")
