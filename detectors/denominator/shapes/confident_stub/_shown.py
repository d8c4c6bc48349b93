"""Figures and personal details that are typed into markup."""

from __future__ import annotations

import bisect
from collections.abc import Iterator, Sequence

from denominator.api import Function, Kind, Module, Node, regex, top_level, words
from denominator.shapes.confident_stub._fake_triggers import FIGURE, NOBODY
from denominator.shapes.confident_stub._fakes import (
    FAIL_IF_NEW,
    WARN_IF_NEW,
    Fake,
    fake,
    is_meant_to_pretend,
    owner_of,
    title_of,
)
from denominator.shapes.confident_stub._names import BOARDS, PROSE, VISUAL, is_setting

_FIGURE = regex(FIGURE)
_NOBODY = regex(NOBODY)
# A step's number, a year, a status code, a time of day, the end of a scale
_NO_READING = regex(r"\d|0\d|(?:19|20)\d\d|[45]0\d|\d+:\d\d|\D*0[0.,]*\D*|100%|\d+\.")
_TEXT = regex(r">\s*([^<>\s][^<>]{0,400})<(?=[/a-zA-Z])")
_LABEL = regex(r"[^\W\d][^{}=;]{1,40}")
_CARD = regex(rf"""<\w*(?:Card|Stat|Metric|Tile|Kpi|KPI|Widget)\w*\s[^<>]{{0,400}}?\bvalue=[{{"']({FIGURE})["'}}]""")
# `const held = "$12,400"`, `let yearly = "8.4%"`
_KEPT = regex(r"""(?:const|let) (\w+) = ["']([$€£][\d.,]{4,}[kKMB]?|\d+\.\d+%)["']""")
_CONTROLS = ("option", "item", "button", "kbd", "code", "text")
_FIGURES_OF_A_BOARD = 3


def shown_data(module: Module, starts: Sequence[int], place: Sequence[str]) -> Iterator[Fake]:
    """A lone figure may be a fact of the product. Several, each beside its label, are a dashboard."""
    by_owner: dict[Function, list[Fake]] = {}
    for text, offset in _typed_in(module.text):
        line = bisect.bisect(starts, offset)
        function = top_level(module).at(line)
        owner = owner_of(function)
        said = words(f"{owner.name} {owner.route}")
        holders = [function.body, *(each for each in function.nodes if each.line <= line <= each.end_line)]
        if not PROSE.isdisjoint(said) or is_setting(said) or is_meant_to_pretend(holders[-1], function):
            continue
        what = "personal details" if _NOBODY.fullmatch(text) else "figures"
        message = f'{title_of(function)} shows {what} that are written out in the source, such as "{text}"'
        found = fake(Node(Kind.STRING, text, line, line), function, WARN_IF_NEW, message)
        found = found._replace(extent=(owner.line, owner.end_line))
        if what == "figures":
            by_owner.setdefault(owner, []).append(found)
        else:
            yield found
    for owner, every in by_owner.items():
        if len(every) >= _FIGURES_OF_A_BOARD and not BOARDS.isdisjoint([*place, *words(owner.name)]):
            yield from (each._replace(certainty=FAIL_IF_NEW) for each in every)
        elif len(every) > 1:
            yield from every


def _typed_in(source: str) -> list[tuple[str, int]]:
    texts = [(each[1].strip(), each.start(1)) for each in _TEXT.finditer(source)]
    found = [(each[1], each.start(1)) for each in _CARD.finditer(source)]
    found += [(each[2], each.start(2)) for each in _KEPT.finditer(source) if VISUAL.isdisjoint(words(each[1]))]
    for at, (text, offset) in enumerate(texts):
        beside = [other for other, _ in (*texts[at - 1 : at], *texts[at + 1 : at + 2])]
        is_figure = _FIGURE.fullmatch(text) and not any(map(_FIGURE.fullmatch, beside))
        if (is_figure and any(map(_LABEL.fullmatch, beside))) or _NOBODY.fullmatch(text):
            tag = source[source.rfind("<", 0, offset) : offset].split()[0].lower()
            found += [] if any(each in tag for each in _CONTROLS) else [(text, offset)]
    return [(text, offset) for text, offset in found if not _NO_READING.fullmatch(text)]
