"""Figures, states and personal details that are typed into markup, or into the lines of a terminal's screen."""

from __future__ import annotations

import bisect
from collections.abc import Iterator, Sequence

from denominator.api import ELEMENT, Function, Kind, Module, Node, functions_of, names_in, regex, top_level, words
from denominator.shapes.confident_stub._fake_triggers import FIGURE, NOBODY, STATE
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
from denominator.shapes.confident_stub._records import is_live_figure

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
_LABELS = (*_CONTROLS[:-1], "head", "th", "title", "label", "trigger", "tab")
_CHOICES = (Kind.IF, Kind.BINARY, Kind.SWITCH, Kind.PAIR, Kind.KEYWORD)
_FIGURES_OF_A_BOARD = 3
_STATE = regex(rf">\s*({STATE})\s*</")
_OF_A_STATE = regex(r"(?i)connect|stat|online|offline|health|running")
# `"  Users:  1,204 today"`
_LABELLED = regex(rf"""\(["'][^\w"'\n]{{0,8}}([A-Z][\w ]{{1,28}}): +({FIGURE})[\w /]{{0,12}}["']\)""")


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


def shown_states(module: Module, starts: Sequence[int]) -> Iterator[Fake]:
    """A word such as "Running" that no condition chooses, and that is no label of a value beside it."""
    lines = [bisect.bisect(starts, each.start(1)) for each in _STATE.finditer(module.text)]
    for function in functions_of(module, lines):
        texts = (each for each in function.nodes if each.kind == Kind.STRING and _STATE.match(f">{each.text}</"))
        for text in texts:
            if _is_always_shown(text, function) and not is_meant_to_pretend(text, function):
                yield fake(text, function, WARN_IF_NEW, f'{title_of(function)} shows "{text.text}" whatever the state')


def _is_always_shown(text: Node, function: Function) -> bool:
    holders = list(function.ancestors(text))
    if holders[0].text != ELEMENT or any(each in holders[0].children[0].text.lower() for each in _LABELS):
        return False
    for each in function.outwards():
        is_chosen = any(holder.kind in _CHOICES for holder in each.ancestors(text))
        guards = (part.children[0] for part in each.body.children if part.kind == Kind.IF)
        if is_chosen or any(_OF_A_STATE.search(name) for name in names_in(*guards)):
            return False
        if each.name:
            break
        text = each.node
    beside = holders[:2][-1].walk((Kind.KEYWORD,))
    contents = (part for each in beside if each.text == ELEMENT for part in each.children[1:])
    return all(each.kind in (Kind.STRING, Kind.KEYWORD) or each.text == ELEMENT for each in contents)


def printed_figures(module: Module, starts: Sequence[int]) -> Iterator[Fake]:
    """Several lines of one function, each a label and a figure, if one of those is counted or measured."""
    by_function: dict[Function, list[tuple[str, Node]]] = {}
    for each in _LABELLED.finditer(module.text):
        line = bisect.bisect(starts, each.start())
        figure = Node(Kind.STRING, each[2].strip(), line, line)
        by_function.setdefault(top_level(module).at(line), []).append((each[1], figure))
    for function, every in by_function.items():
        is_prose = not PROSE.isdisjoint(words(function.qualified)) or is_meant_to_pretend(every[0][1], function)
        if len(every) >= _FIGURES_OF_A_BOARD and any(is_live_figure(*each) for each in every) and not is_prose:
            message = f"{title_of(function)} shows figures that are written out in the source"
            yield from (fake(figure, function, WARN_IF_NEW, message) for _, figure in every)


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
