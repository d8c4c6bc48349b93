"""Single values that stand in for real ones: a text that calls itself a mock, a health report, a figure on a card."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from denominator.api import (
    ELEMENT,
    Destination,
    Function,
    Kind,
    Module,
    Node,
    Origin,
    Role,
    activities_of,
    fields_of,
    functions_of,
    lines_with,
    origins_of,
    regex,
    results_of,
    sinks_of,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub._fakes import (
    FAIL,
    FAIL_IF_NEW,
    WARN_IF_NEW,
    Fake,
    fake,
    is_meant_to_pretend,
    owner_of,
    place_of,
    pretends,
    title_of,
)
from denominator.shapes.confident_stub._names import PICTURES
from denominator.shapes.confident_stub._scanning import lines_matching
from denominator.shapes.confident_stub._verdicts import admits_failure

# "mock_jwt_token", "This is a simulated response"
_SELF_CONFESSED = (
    r"(?:this is an? )?(?:mock|fake|dummy|placeholder|simulated|stub)[ _-](?:[a-z]+[ _-])?"
    r"(?:token|response|result|signature|hash|id|content|output|transcript(?:ion)?|analysis|summary|secret|data)(?![a-z])"
)
_STAND_IN_TEXT = regex(rf"(?i){_SELF_CONFESSED}(?!\.\w)")
_STAND_IN_LINE = regex(rf"""(?i)["'`]{_SELF_CONFESSED}""")
_WELL = vocabulary("healthy connected operational")
_WELL_LINE = regex(rf"""(?i)[:=,] *["'](?:{"|".join(sorted(_WELL))})["']""")
_DEPENDENCIES = vocabulary("database db redis cache queue storage postgres mongodb broker smtp")
_TREND_KEYS = vocabulary("change trend delta growth")
_TREND = regex(r"[+-] ?\d[\d.,]*%")
_COMPARISON = regex(r"(?i)[+-] ?\d[\d.,]*%? (?:from|vs\.?|since) (?:last|yesterday)")
_TREND_LINE = regex(rf"""(?i)(?:{"|".join(sorted(_TREND_KEYS))})=\W*[+-] ?\d|{_COMPARISON.pattern[4:]}""")
_LISTING_ROUTE = regex(r"""get(?:\(\s*["']/|mapping|(?<=function get)\()""")
_ANSWERS = (Destination.RETURNED, Destination.SENT)


def stand_ins(module: Module, cued: Sequence[int]) -> list[Fake]:
    """`cued` are the lines that speak of a mock, a sample or the like."""
    return [
        *_stand_in_texts(module, cued),
        *_unchecked_health(module),
        *_empty_listings(module),
        *_fixed_trends(module),
    ]


def _stand_in_texts(module: Module, cued: Sequence[int]) -> Iterator[Fake]:
    lines = [line for line in cued if _STAND_IN_LINE.search(module.lines[line - 1])]
    for function in functions_of(module, lines):
        for text, sink in _answered(function, Kind.STRING):
            if _STAND_IN_TEXT.match(text.text) and not _is_a_label(text, function) and not admits_failure(sink):
                message = f'{title_of(function)} answers with the made-up text "{text.text[:40].strip()}"'
                yield fake(text, function, FAIL_IF_NEW, message)


def _unchecked_health(module: Module) -> Iterator[Fake]:
    """`{"database": "connected"}` from a function that asks nothing."""
    for function in functions_of(module, lines_with(module, _WELL, _WELL_LINE)):
        owner = owner_of(function)
        for record, _ in _answered(function, Kind.MAP, Kind.CALL):
            well = [key for key, value in fields_of(record) if _is_well(value)]
            named = [key for key in well if not _DEPENDENCIES.isdisjoint(words(key))]
            is_a_probe = bool(well) and "check" in words(owner.name) and not _DEPENDENCIES.isdisjoint(words(owner.name))
            if (named or is_a_probe) and _asks_nothing(owner):
                message = f"{title_of(function)} reports `{(named or well)[0]}` as healthy, and checks nothing"
                yield fake(record, function, FAIL, message)


def _empty_listings(module: Module) -> Iterator[Fake]:
    """A GET route that looks nothing up, and answers that there is nothing."""
    lines = (line + below for line in lines_matching(module, _LISTING_ROUTE) for below in range(3))
    for function in (each for each in functions_of(module, lines) if each.route.startswith("GET")):
        empty = next((part for part, _ in _answered(function, Kind.LIST) if not part.children), None)
        if empty and _asks_nothing(function) and all(_is_bare(each, function) for each in results_of(function)):
            yield fake(
                empty, function, WARN_IF_NEW, f"{title_of(function)} looks nothing up, and answers with an empty list"
            )


def _is_bare(value: Node, function: Function) -> bool:
    return Origin.STATE not in origins_of(value, function).origins


def _fixed_trends(module: Module) -> Iterator[Fake]:
    """`<Card change="+12%">` and "+8% from last month" in markup."""
    lines = lines_with(module, ('%"', " last ", " yesterday"), _TREND_LINE) if "/>" in module.text else []
    for function in functions_of(module, lines):
        elements = (each for each in function.nodes if each.kind == Kind.CALL and each.text == ELEMENT)
        for part in (part for each in elements for part in each.children[1:] if _is_a_trend(part)):
            if not is_meant_to_pretend(part, function) and PICTURES.isdisjoint(place_of(function)):
                message = f"{title_of(function)} shows a trend that is written out in the source"
                yield fake(part, function, FAIL, message)


def _answered(function: Function, *kinds: str) -> Iterator[tuple[Node, Node]]:
    """The literals of these kinds in a function's answers, each with the statement that gives it."""
    for sink in sinks_of(function):
        if sink.destination in _ANSWERS and not is_meant_to_pretend(sink.node, function):
            literals = (each for each in origins_of(sink.value, function).literals if each.text != ELEMENT)
            own = (each for each in literals if function.line <= each.line <= function.end_line)
            yield from ((part, sink.node) for each in own for part in each.walk((Kind.LAMBDA,)) if part.kind in kinds)


def _is_a_label(text: Node, function: Function) -> bool:
    """Whether it is looked for, is a key, or stands under a key such as `mock`."""
    holder = function.above(text)
    key = holder.children[0] if holder.kind == Kind.PAIR else None
    return holder.kind in (Kind.COMPARE, Kind.INDEX) or (key is not None and pretends(key.text))


def _is_well(value: Node) -> bool:
    status = dict(fields_of(value)).get("status", value)
    return status.kind == Kind.STRING and status.text.lower() in _WELL


def _asks_nothing(function: Function) -> bool:
    is_plain = all(each.kind not in (Kind.IF, Kind.SWITCH, Kind.LOOP) for each in function.nodes)
    return is_plain and all(each.role not in (Role.READ, Role.WORK) for each in activities_of(function))


def _is_a_trend(part: Node) -> bool:
    if part.kind == Kind.KEYWORD and part.text in _TREND_KEYS and _TREND.match(part.children[0].text):
        return True
    text = part.children[0] if part.kind == Kind.KEYWORD else part
    return text.kind == Kind.STRING and bool(_COMPARISON.match(text.text.strip()))
