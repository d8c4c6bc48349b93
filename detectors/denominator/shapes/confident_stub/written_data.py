"""A screen or a reply holds figures and rows that are typed into the source, and no name or comment says so."""

from __future__ import annotations

import bisect
import re
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.api import (
    ELEMENT,
    Analysis,
    Check,
    Destination,
    Function,
    Kind,
    Location,
    Module,
    Node,
    Role,
    Run,
    fields_of,
    last_name,
    names_in,
    regex,
    resolved,
    results_of,
    role_of,
    sinks_of,
    state_set_by,
    top_level,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._fake_triggers import WRITTEN_FIELD, may_write_out_data
from denominator.shapes.confident_stub._fakes import (
    FAIL_IF_NEW,
    WARN_IF_NEW,
    Fake,
    checks_of_fakes,
    fake,
    is_meant_to_pretend,
    is_shipped,
    is_used_in_earnest,
    owner_of,
    place_of,
    title_of,
)
from denominator.shapes.confident_stub._mock_names import cue_of, is_a_trial
from denominator.shapes.confident_stub._names import (
    BOARDS,
    CALCULATIONS,
    FETCHES,
    GETTERS,
    PICTURES,
    PROSE,
    READINGS,
    VISUAL,
    is_setting,
    verb,
)
from denominator.shapes.confident_stub._records import NOBODYS_NAME, is_live_figure, is_observed
from denominator.shapes.confident_stub._rows import (
    ADDRESS,
    LIKELY,
    SURE,
    Row,
    fixed_cards,
    is_a_reading,
    is_a_series,
    rows_of,
    signs_of_data,
)
from denominator.shapes.confident_stub._shown import printed_figures, shown_data, shown_states
from denominator.shapes.confident_stub._substitutes import is_a_fixed_share, is_on_error_path
from denominator.shapes.confident_stub._verdicts import admits_failure
from denominator.shapes.confident_stub.canned_data import CANNED, CANNED_DATA, FAKE_FALLBACKS
from denominator.shapes.confident_stub.faked_parts import FAKED_PARTS

_SERIES = READINGS | vocabulary(
    "data history trend trends distribution breakdown activity leaderboard leaders top recent weekly monthly daily"
)
_SERVING = GETTERS | vocabulary("show use refresh")
_HOLDERS = vocabulary("store component view screen page")
_ODD = regex(r"(?!9+$)[0.]*[1-9][\d._]*[1-9][0._%]*")
# `412.37` and `1.2841`, but not `149.99`
_EXACT = regex(r"(?=[\d.]{5})[1-9]\d*\.(?!(?:0+|9[059]?|50?)$)\d+")
_CHOSEN = vocabulary("env opts params args props cfg query body")
_ANSWERS = (Destination.RETURNED, Destination.SENT)
_LOOKUPS = (Kind.INDEX, Kind.MEMBER, Kind.LAMBDA)
_WHOLES = (Kind.NAME, Kind.MAP, Kind.CALL)
_CHOICES = frozenset({Kind.IF, Kind.SWITCH, Kind.LIST, Kind.INDEX})


def _find(module: Module) -> Iterator[Fake]:
    top = top_level(module)
    if not is_shipped(module) or not PICTURES.isdisjoint(place := place_of(top)):
        return
    starts = [0, *(found.end() for found in re.finditer("\n", module.text))]
    is_a_screen = _is_a_screen(module)
    if (is_a_screen or "innerHTML" in module.text) and PROSE.isdisjoint(place):
        yield from shown_data(module, starts, place)
        yield from shown_states(module, starts)
    yield from printed_figures(module, starts)
    lines = dict.fromkeys(bisect.bisect(starts, each.start()) for each in WRITTEN_FIELD.finditer(module.text))
    for function in dict.fromkeys(map(top.at, lines)):
        for node in function.nodes:
            if node.kind in (Kind.LIST, Kind.MAP, Kind.CALL) and node.text != ELEMENT and node.children:
                yield from _written_out(node, function, is_a_screen)
            elif is_a_screen and node.kind == Kind.NUMBER and (name := _quoted_as(node, function)):
                yield fake(node, function, WARN_IF_NEW, f"{title_of(function)} shows a fixed {node.text} as `{name}`")
            elif node.kind == Kind.NUMBER and _ODD.fullmatch(node.text):
                yield from _lone_figure(node, function)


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
        if taken.name == found.imported[1] and path in run.source.imported_files(screen, taken.module)[:1]:
            there = (Location(screen, taken.line, note="used here"),)
            return [found._replace(message=f"{found.message}, and {screen} shows it as real data", elsewhere=there)]
    return []


def _is_a_screen(module: Module) -> bool:
    has_tags = "</" in module.text or "/>" in module.text
    return has_tags and any(each.text == ELEMENT for each in module.body.walk())


def _written_out(node: Node, function: Function, is_a_screen: bool) -> Iterator[Fake]:
    name, is_state = _name_of(node, function)
    rows, spots = rows_of(node), [node]
    if rows:
        signs = _signs_of_a_table(node, rows, function, is_a_screen)
    elif is_a_series(node):
        signs = LIKELY * (is_a_screen and words(name)[-1:] == ("data",))
    else:
        fields = [e for e in fields_of(node) if is_a_reading(*e) or is_a_fixed_share(e[1]) or _is_somebodys(*e, name)]
        spots = [value for _, value in fields]
        signs = _signs_of_a_report(node, fields, function, is_a_screen) if fields else 0
    if signs < LIKELY and is_a_screen and (cards := fixed_cards(node)):
        rows, spots, signs = [], cards, LIKELY
    if signs < LIKELY or not PICTURES.isdisjoint(around := [*words(name), *place_of(function)]):
        return
    is_served = not rows or is_a_screen or is_state or _is_served(node, name, function)
    # A user's own records, too, may be called `rules`, and what a list starts out with is as made up as any other.
    around = [word for word in around if word != "initial" or not rows]
    is_doubtful = not PROSE.isdisjoint(around) or is_setting(around) or not VISUAL.isdisjoint(words(name))
    if (is_doubtful or not is_served) and not (rows and signs >= SURE):
        return
    if is_meant_to_pretend(node, function) or is_on_error_path(node, function):
        return
    certainty = FAIL_IF_NEW if signs >= SURE and not is_a_trial(function.module.path) else WARN_IF_NEW
    server = title_of(function) if function.callable or not name else f"`{name}`"
    message = f"{server} serves {'rows' if rows else 'values'} that are written out in the source"
    found = [fake(each, function, certainty, message)._replace(end_line=each.line) for each in spots]
    if rows:
        # Each table is a fake of its own, and to edit an old one adds none.
        found = [found[0]._replace(extent=(node.line, node.end_line), digest=zlib.crc32(name.encode(errors="replace")))]
    if is_served:
        # A class's template, in another file, may read its fields.
        is_a_variable = name in function.assignments and (function.callable or not function.parent)
        yield from found if not is_a_variable or is_used_in_earnest(name, function) else ()
    elif not function.callable and name in function.assignments:
        yield found[0]._replace(message=f"`{name}` is written out in the source", imported=("", name))


def _signs_of_a_table(table: Node, rows: Sequence[Row], function: Function, is_a_screen: bool) -> int:
    """Those of its rows, and one more if it is plotted, is called a sample, or is a dashboard's report."""
    if any(map(rows_of, function.ancestors(table))):
        return 0
    name, is_state = _name_of(table, function)
    is_plotted = is_a_screen and _is_plotted(name, function)
    is_a_report = is_plotted or not _SERIES.isdisjoint(words(name))
    signs = signs_of_data(rows, is_state, is_a_report)
    is_on_a_board = is_a_report and is_a_screen and not BOARDS.isdisjoint(place_of(function))
    return signs + (signs >= LIKELY and (is_plotted or is_on_a_board or bool(cue_of(name))))


def _lone_figure(number: Node, function: Function) -> Iterator[Fake]:
    """`stats.total || 1247`, and in a report `put("users", 342)` or `cpu = 45.2`. A round number claims nothing."""
    holder, place = function.above(number), place_of(function)
    if holder.kind == Kind.BINARY and holder.text in ("or", "??") and holder.children[-2].kind == Kind.MEMBER:
        name, place = holder.children[-2].text, words(" ".join(names_in(holder)))
    elif holder.kind in (Kind.ASSIGN, Kind.CALL) and holder.text != "+=" and holder.children[-1] is number:
        name, is_state = _name_of(number, function)
        is_reported = not BOARDS.isdisjoint(place) and _CHOICES.isdisjoint(e.kind for e in function.ancestors(number))
        if not is_state and holder.kind == Kind.CALL:
            name = holder.children[-2].text
        name *= is_state or (is_reported and function.callable)
    else:
        return
    is_measured = is_live_figure(name, number) or is_observed(name, number) or name == "length"
    is_chosen = is_setting(place) or not (_CHOSEN | PICTURES).isdisjoint(place)
    if is_measured and not is_chosen and not is_meant_to_pretend(number, function):
        yield fake(number, function, WARN_IF_NEW, f"{title_of(function)} uses a fixed {number.text} as `{name}`")


def _quoted_as(number: Node, function: Function) -> str:
    """The name of a price or a rate that is too exact to have been chosen, unless it is part of a table."""
    if not (function.callable and _EXACT.fullmatch(number.text)) or is_meant_to_pretend(number, function):
        return ""
    name, _ = _name_of(number, function)
    is_listed = any(each.kind == Kind.LIST for each in function.ancestors(number))
    return name if words(name)[-1:] in (("price",), ("rate",), ("balance",)) and not is_listed else ""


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


def _is_somebodys(key: str, value: Node, holder: str) -> bool:
    """John Doe's name, or the address of "the user"."""
    is_a_users = key == "email" and words(holder)[-1:] in (("user",), ("profile",)) and ADDRESS.fullmatch(value.text)
    return bool(is_a_users or (key.lower().endswith("name") and NOBODYS_NAME.match(value.text)))


def _signs_of_a_report(record: Node, fixed: Sequence[tuple[str, Node]], function: Function, is_a_screen: bool) -> int:
    """How sure it is that fixed values stand for readings. A branch that chooses them is a rule or a heuristic."""
    around = list(function.ancestors(record))
    is_an_argument = any(e.kind == Kind.CALL and role_of(e, function) in (Role.READ, Role.WORK) for e in around[:1])
    if is_an_argument or any(each.kind in _CHOICES for each in around):
        return 0
    name, is_state = _name_of(record, function)
    said = words(name)
    observed = sum(is_observed(*each) for each in fixed)
    live = sum(is_live_figure(*each) or is_observed(*each) for each in fixed)
    if _is_answered([record, *around], function):
        asked = words(f"{function.name} {function.route}") or ("",)
        is_the_answer = sum(not admits_failure(each) for each in results_of(function)) <= 1
        is_a_report = not READINGS.isdisjoint([*asked, *said])
        is_looked_up = verb(asked) in FETCHES | CALCULATIONS | {"collect"} or bool(function.route)
        is_asked = is_the_answer and (is_looked_up or (verb(asked) in GETTERS and bool(function.parameters)))
        is_lone_sign = (is_a_report and is_the_answer) or observed > (not is_asked)
    elif is_state or is_a_screen:
        is_a_report = not READINGS.isdisjoint(said)
        is_asked = is_state and (live > 1 or last_name(around[0]) not in function.idioms.state_holders)
        is_the_answer, is_lone_sign = True, observed > 0
    else:
        return 0
    if (is_a_report and is_the_answer and (live > 1 or observed or len(fixed) > 2)) or (is_asked and observed > 1):
        return SURE
    is_lone_sign = is_lone_sign or any(_is_somebodys(*each, name) for each in fixed)
    return LIKELY * (is_lone_sign or (len(fixed) > 1 and (is_a_report or is_asked)))


def _is_answered(holders: Sequence[Node], function: Function) -> bool:
    """Whether a function returns or sends one of these whole, and does not just look something up in it."""
    answers = (each.value for each in sinks_of(function) if each.destination in _ANSWERS)
    parts = (part for each in answers if each.text != ELEMENT for part in each.walk(_LOOKUPS))
    return any(resolved(part, function)[0] in holders for part in parts if part.kind in _WHOLES)


def _name_of(node: Node, function: Function) -> tuple[str, bool]:
    """The variable, field or property that holds it, and whether that is a component's state."""
    holder = function.above(node)
    if holder.kind == Kind.CALL and role_of(holder, function) == Role.STATE:
        return state_set_by(holder, function), True
    is_state = holder.kind == Kind.CALL and last_name(holder) in function.idioms.state_holders
    holder = function.above(holder) if is_state else holder
    if holder.kind in (Kind.ASSIGN, Kind.DECLARE):
        target = holder.children[0]
        if target.kind == Kind.INDEX:
            return target.children[-1].text, is_state
        return last_name(target.children[0] if target.kind == Kind.LIST and target.children else target), is_state
    if holder.kind in (Kind.PAIR, Kind.KEYWORD):
        return holder.text or holder.children[0].text, False
    return owner_of(function).name, False
