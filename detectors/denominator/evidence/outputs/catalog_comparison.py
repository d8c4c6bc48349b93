"""Comparing a data file or a message catalog with the one that it was derived from."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from denominator.evidence.outputs.catalogs import Catalog, Key
from denominator.evidence.outputs.prose import words
from denominator.evidence.outputs.shortfall import COPY_SHARE, Shortfall, ShortfallKind
from denominator.patterns import regex

_LOCALE = regex(r"[a-z]{2,3}(?:[-_][A-Za-z0-9]{2,4}){0,2}")
_PLURAL = regex(r"(?:^|[_.-])(?:zero|one|two|few|many|other|plural)$")
_NOT_TEXT = regex(
    r"\b(?:https?|mailto):\S+|\{\{[^{}]*\}\}|[%$]?\{[\w.$]*\}|%(?:\d+\$|\(\w+\))?[-+#\d.]*l*[A-Za-z@]|</?[A-Za-z][^<>]*>"
    r"|^#[0-9a-fA-F]{3,8}$|^[@/][\w/.-]+$|^[\w.+-]+@[\w.-]+$|^[\w/-]+\.(?:png|jpe?g|svg|gif|webp|html|md)$"
)
_FEWEST_VALUES = 2
_FEWEST_WORDS = 4


def without_locale(source: Catalog, output: Catalog) -> tuple[Catalog, Catalog]:
    """Both catalogs, less the top-level keys (`en:`, `de:`) that name their languages."""
    here, there = _only_locale(source), _only_locale(output)
    if not here or not there or here == there:
        return source, output
    return {key[1:]: value for key, value in source.items()}, {key[1:]: value for key, value in output.items()}


def copied_values(source_path: str, source: Catalog, output: Catalog) -> Iterator[Shortfall]:
    labels = _label_fields(source, output)
    texts = [
        (_text(value), _text(source[key]))
        for key, value in output.items()
        if key in source and _field(key) not in labels and _text(source[key]) and value
    ]
    same = [text for text, original in texts if text == original]
    # One "OK" is the same in many languages.
    if (len(same) >= _FEWEST_VALUES or sum(map(len, same)) >= _FEWEST_WORDS) and len(same) >= COPY_SHARE * len(texts):
        detail = f"is a copy of {source_path}: {len(same)} of its {len(texts)} text values are the same"
        yield Shortfall(
            ShortfallKind.COPY,
            detail,
            certain=len(same) > _FEWEST_VALUES or sum(map(len, same)) > 2 or source == output,
        )


def changed_keys(source_path: str, source: Catalog, output: Catalog) -> Iterator[Shortfall]:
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


def lost_rows(source_path: str, source: Catalog, output: Catalog) -> Iterator[Shortfall]:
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
    if not any(field and count > 1 and count >= COPY_SHARE * max(total.values()) for field, count in changed.items()):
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
