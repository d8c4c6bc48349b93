"""A screen or a reply holds figures and rows that are typed into the source, and no name or comment says so."""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.api import (
    ELEMENT,
    Analysis,
    Check,
    Function,
    Kind,
    Location,
    Module,
    Node,
    Role,
    Run,
    fields_of,
    last_name,
    regex,
    results_of,
    role_of,
    state_set_by,
    top_level,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._fake_triggers import FIGURE, WRITTEN_FIELD, may_write_out_data
from denominator.shapes.confident_stub._fakes import (
    WARN_IF_NEW,
    Fake,
    checks_of_fakes,
    fake,
    is_meant_to_pretend,
    is_shipped,
    is_used_in_earnest,
    owner_of,
    title_of,
)
from denominator.shapes.confident_stub._names import CALCULATIONS, FETCHES, GETTERS, STATIC, is_setting, verb
from denominator.shapes.confident_stub._rows import are_events, is_a_reading, is_a_series, reads_as_data, rows_of
from denominator.shapes.confident_stub._substitutes import is_a_fixed_share, is_on_error_path
from denominator.shapes.confident_stub.canned_data import CANNED, CANNED_DATA, FAKE_FALLBACKS
from denominator.shapes.confident_stub.faked_parts import FAKED_PARTS

_FIGURE = regex(FIGURE)
# A step's number, a year, a status code, a time of day, the end of a scale
_NO_READING = regex(r"\d|0\d|(?:19|20)\d\d|[45]0\d|\d+:\d\d|\D*0[0.,]*\D*|100%|\d+\.")
_TEXT = regex(r">\s*([^<>\s][^<>]{0,400})<(?=[/a-zA-Z])")
_LABEL = regex(r"[^\W\d][^{}=;]{2,40}")
_CARD = regex(rf"""<\w*(?:Card|Stat|Metric|Tile|Kpi|KPI|Widget)\w*\s[^<>]{{0,400}}?\bvalue=[{{"']({FIGURE})["'}}]""")
_CONTROLS = ("option", "item", "button", "kbd", "code", "text")
# What is so named is the product's own text.
_PROSE = STATIC | vocabulary(
    "landing hero about marketing cta promo showcase benefits docs guide help tutorial lesson quiz onboarding welcome "
    "terms privacy footer slide slides tips questions tabs columns menu nav navigation links categories filters game "
    "packages sections rules seed"
)
# These are as often said of a user's own records.
_DOUBTFUL = vocabulary("default defaults settings posts articles models")
_READINGS = vocabulary("stats statistics metrics kpis analytics usage health summary overview performance")
_SERIES = _READINGS | vocabulary(
    "data history trend trends distribution breakdown activity leaderboard leaders top recent weekly monthly daily"
)
_SERVING = GETTERS | vocabulary("show use refresh")
_HOLDERS = vocabulary("store component view screen")
_RECORDS = (Kind.MAP, Kind.CALL)


def _find(module: Module) -> Iterator[Fake]:
    place = words(" ".join(module.path.split("/")[-2:]))
    if not is_shipped(module) or not (_PROSE - _DOUBTFUL).isdisjoint(place):
        return
    starts = [0, *(found.end() for found in re.finditer("\n", module.text))]
    is_a_screen = _is_a_screen(module)
    if (is_a_screen or "innerHTML" in module.text) and _PROSE.isdisjoint(place):
        yield from _shown_figures(module, starts)
    lines = dict.fromkeys(bisect.bisect(starts, each.start()) for each in WRITTEN_FIELD.finditer(module.text))
    for function in dict.fromkeys(top_level(module).at(line) for line in lines):
        owner = owner_of(function)
        for node in function.nodes:
            if what := _written_out(node, function, is_a_screen, [*place, *words(f"{owner.name} {owner.route}")]):
                message = f"{title_of(function)} serves {what} that are written out in the source"
                yield fake(node, function, WARN_IF_NEW, message)._replace(end_line=node.line)
    for variable in () if is_a_screen else module.variables:
        said, rows = words(variable.name), rows_of(variable.value)
        if rows and _PROSE.isdisjoint(said) and not is_setting(said) and are_events(rows):
            found = fake(
                variable.value, top_level(module), WARN_IF_NEW, f"`{variable.name}` is written out in the source"
            )
            yield found._replace(imported=(variable.name,))


class ScreenImport(NamedTuple):
    """A name that a file with markup takes from a module, and the line where it first uses it."""

    module: str
    name: str
    line: int


def _find_screen_imports(module: Module) -> Iterator[ScreenImport]:
    for each in module.imports if is_shipped(module) and _is_a_screen(module) else ():
        uses = (
            (node, home) for home in top_level(module).mentioning(each.alias) for node in home.uses.get(each.alias, ())
        )
        if node := next((node for node, home in uses if not is_meant_to_pretend(node, home)), None):
            yield ScreenImport(each.module, each.name, node.line)


WRITTEN_DATA = Analysis(Fake, _find, eager=False)
SCREEN_IMPORTS = Analysis(ScreenImport, _find_screen_imports, eager=False)


@detector.on_run(CANNED_DATA, only_if=may_write_out_data, reads_changed=[WRITTEN_DATA])
def judge_written_data(run: Run) -> Iterator[Check]:
    return checks_of_fakes(
        run, CANNED_DATA, WRITTEN_DATA, yields_to=[CANNED, FAKE_FALLBACKS, FAKED_PARTS], borne_out=_shown_elsewhere
    )


def _shown_elsewhere(run: Run, path: str, found: Fake) -> list[Fake]:
    """A table that no function of its own file serves, if a screen that the run changed imports it."""
    for screen, taken in run.source.each(SCREEN_IMPORTS, changed=True):
        if (taken.name,) == found.imported and path in run.source.imported_files(screen, taken.module)[:1]:
            there = (Location(screen, taken.line, note="used here"),)
            return [found._replace(message=f"{found.message}, and {screen} shows it as real data", elsewhere=there)]
    return []


def _is_a_screen(module: Module) -> bool:
    has_tags = "</" in module.text or "/>" in module.text
    return has_tags and any(each.text == ELEMENT for each in module.body.walk())


def _is_about_data(function: Function) -> bool:
    said = words(f"{function.name} {function.route}")
    return _PROSE.isdisjoint(said) and not is_setting(said)


def _shown_figures(module: Module, starts: Sequence[int]) -> Iterator[Fake]:
    """A lone one may be a fact of the product. Several, each beside its label, are a dashboard."""
    texts = [(each[1].strip(), each.start(1)) for each in _TEXT.finditer(module.text)]
    figures = [(each[1], each.start(1)) for each in _CARD.finditer(module.text)]
    for at, (text, offset) in enumerate(texts):
        beside = [other for other, _ in (*texts[at - 1 : at], *texts[at + 1 : at + 2])]
        if _FIGURE.fullmatch(text) and any(map(_LABEL.fullmatch, beside)) and not any(map(_FIGURE.fullmatch, beside)):
            tag = module.text[module.text.rfind("<", 0, offset) : offset].split()[0].lower()
            figures += [] if any(each in tag for each in _CONTROLS) else [(text, offset)]
    by_owner: dict[Function, list[Fake]] = {}
    for text, offset in figures:
        line = bisect.bisect(starts, offset)
        function = top_level(module).at(line)
        owner = owner_of(function)
        holders = [function.body, *(each for each in function.nodes if each.line <= line <= each.end_line)]
        if _is_about_data(owner) and not (_NO_READING.fullmatch(text) or is_meant_to_pretend(holders[-1], function)):
            message = f'{title_of(function)} shows figures that are written out in the source, such as "{text}"'
            found = fake(Node(Kind.STRING, text, line, line), function, WARN_IF_NEW, message)
            by_owner.setdefault(owner, []).append(found._replace(extent=(owner.line, owner.end_line)))
    for every in by_owner.values():
        yield from every if len(every) > 1 else ()


def _written_out(node: Node, function: Function, is_a_screen: bool, place: Sequence[str]) -> str:
    """`rows` or `figures`, if that is what a node holds and something serves it."""
    if node.kind not in (Kind.LIST, *_RECORDS) or node.text == ELEMENT or len(node.children) < 2:
        return ""
    name, is_state = _name_of(node, function)
    said = words(name)
    rows = rows_of(node)
    # What a list starts out with is as made up as any other.
    doubts = {word for word in (*said, *place) if word in _PROSE or is_setting([word])} - (
        {"initial"} if rows else set()
    )
    if doubts and not (doubts <= _DOUBTFUL and rows and are_events(rows)):
        return ""
    if rows:
        is_served = is_a_screen or is_state or _is_served(node, name, function)
        is_a_report = not _SERIES.isdisjoint(said) or _is_plotted(name, function)
        what = "rows" if is_served and reads_as_data(rows, is_state, is_a_report) else ""
    elif is_a_series(node):
        what = "figures" if is_a_screen and said[-1:] == ("data",) else ""
    else:
        what = "figures" if _reports_figures(node, said, function, is_state, is_a_screen) else ""
    if not what or is_meant_to_pretend(node, function) or is_on_error_path(node, function):
        return ""
    return what if name not in function.assignments or is_used_in_earnest(name, function) else ""


def _is_plotted(name: str, function: Function) -> bool:
    """`<Chart data={name} />`"""
    holders = (home.above(each) for home in function.mentioning(name) for each in home.uses.get(name, ()))
    return any((each.kind, each.text) == (Kind.KEYWORD, "data") for each in holders)


def _is_served(table: Node, name: str, function: Function) -> bool:
    """Whether a route or a getter holds it or names it, or it is what a store or a screen starts with."""
    if not function.callable and function.above(table).kind not in (Kind.ASSIGN, Kind.DECLARE):
        return False
    users = [function] if function.callable or not name else [e for e in function.mentioning(name) if name in e.uses]
    if any(each.route or not _SERVING.isdisjoint(words(each.name)[:2]) for each in map(owner_of, users)):
        return True
    home = f"{function.qualified} {function.module.path.rpartition('/')[2]}"
    return not _HOLDERS.isdisjoint(words(home))


def _reports_figures(record: Node, said: Sequence[str], function: Function, is_state: bool, is_a_screen: bool) -> bool:
    """Whether a report has fixed figures whatever happens. A branch that chooses them is a rule or a heuristic."""
    count = sum(is_a_reading(key, value) or is_a_fixed_share(value) for key, value in fields_of(record))
    around = [each.kind for each in function.ancestors(record)] if count else []
    if not count or not {Kind.IF, Kind.SWITCH, Kind.LIST}.isdisjoint(around):
        return False
    if Kind.RETURN not in around:
        is_set = is_state and last_name(function.above(record)) not in function.idioms.state_holders
        return count > 1 and (is_set or ((is_a_screen or is_state) and not _READINGS.isdisjoint(said)))
    asked = words(f"{function.name} {function.route}") or ("",)
    if not _READINGS.isdisjoint(asked):
        return count > 1 or len(results_of(function)) == 1
    is_looked_up = verb(asked) in FETCHES | CALCULATIONS | {"collect", "run"} or function.route
    is_of_something = verb(asked) in GETTERS and bool(function.parameters)
    return count > 1 and bool(is_looked_up or is_of_something) and len(results_of(function)) == 1


def _name_of(node: Node, function: Function) -> tuple[str, bool]:
    """The variable, field or property that holds it, and whether that is a component's state."""
    holder = function.above(node)
    if holder.kind == Kind.CALL and role_of(holder, function) == Role.STATE:
        return state_set_by(holder, function), True
    is_state = holder.kind == Kind.CALL and last_name(holder) in function.idioms.state_holders
    holder = function.above(holder) if is_state else holder
    if holder.kind in (Kind.ASSIGN, Kind.DECLARE):
        target = holder.children[0]
        return last_name(target.children[0] if target.kind == Kind.LIST and target.children else target), is_state
    if holder.kind in (Kind.PAIR, Kind.KEYWORD):
        return holder.text or holder.children[0].text, False
    return owner_of(function).name, False
