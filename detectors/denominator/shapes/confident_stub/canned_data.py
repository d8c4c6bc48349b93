"""Production code serves data that is written out in the source, as if it had been looked up."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from itertools import islice

from denominator.api import (
    ELEMENT,
    LANGUAGES,
    Analysis,
    Check,
    Destination,
    Function,
    Kind,
    Module,
    Node,
    Origin,
    Role,
    Run,
    Sink,
    Value,
    activities_of,
    error_paths_of,
    fields_of,
    functions_of,
    is_blank,
    is_inline,
    last_name,
    lines_with,
    origins_of,
    regex,
    sinks_of,
    top_level,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._fakes import (
    FAIL,
    FAIL_IF_NEW,
    WARN,
    WARN_IF_NEW,
    Fake,
    fake,
    fake_checks,
    functions_near,
    is_meant_to_pretend,
    is_shipped,
    owner_of,
    title_of,
)
from denominator.shapes.confident_stub._names import CALCULATIONS, FETCHES, GETTERS, is_about_chance, is_setting, verb
from denominator.shapes.confident_stub.faked_parts import FAKED_PARTS

CANNED_DATA = detector.rule(
    "canned-data",
    summary="A route, command, hook, store or component serves mock data, or records written out in the source.",
    why="The screen or the reply looks alive, and shows every user the same invented records.",
    remedy="Read the data from its real source. Keep sample data in tests, or behind an explicit demo switch.",
    languages=LANGUAGES,
)
FAKE_FALLBACK = detector.rule(
    "fake-fallback",
    summary="When something fails, the error path answers with mock, sample or random data.",
    why="The failure never shows. Callers get plausible data, and act on it as if it were real.",
    remedy="Report the failure, or fall back to something that is true, such as a cached value or an empty state.",
    languages=LANGUAGES,
)

_FAKE = vocabulary("mock mocked fake dummy")
_SAMPLE = vocabulary("sample demo placeholder synthetic simulated stub hardcoded")
_CUES = (*_FAKE, *_SAMPLE)
# `mockOrders`, `SAMPLE_ROWS`, `getDemoData`, and a draw: `Math.random()`, `rand::random()`
_STAND_IN_NAME = regex(rf"(?i:{'|'.join(sorted(_CUES))})(?:_[A-Za-z]|[A-Z][a-z])|(?i:\brand(?:om)?\w*[.:(])")
_NO_DATA = vocabulary(
    "mode enabled flag rate size count text url path image id key name type config class prefix delay"
)
_LIVE_FIGURES = vocabulary(
    "revenue sales orders views likes followers visitors users customers sessions clicks impressions conversions "
    "earnings balance uptime cpu memory latency throughput usage coverage accuracy score trend change growth "
    "retention progress rating reviews comments downloads requests errors spent total active completed count amount"
)
_MOMENT = regex(
    r"(?i)^\d{4}-\d\d-\d\d|^(?:\d+|an?) ?(?:sec|min|hour|hr|day|week|month|[smhd]\b)\w* ago$|^yesterday|^just now"
)
_TREND = regex(r"^[+-] ?\d[\d.,]*%")
_FIGURE = regex(r"^[$€£₹]?\d[\d.,]*\s?(?:[%kKM]|ms|[GM]B)?$")
_LIVE_CUES = ("-0", "-1", " ago", "%", "now() -", *_LIVE_FIGURES)
# `"2031-05-02"`, `"2 hours ago"`, `"+12%"`, `Date.now() - 5`, `revenue: 8400`
_LIVE_LINE = regex(
    r"""(?i)["']\d{4}-\d\d-\d\d|\w ago["']|["'][+-] ?\d[\d.]*%|now\(\) - \d|"""
    rf"""(?:{"|".join(sorted(_LIVE_FIGURES))})\w*["']?\s*[:=]\s*["']?\$?(?:[2-9]|\d[\d.,]*\d)"""
)
_STATIC = vocabulary(
    "default defaults initial config options settings preset presets template templates changelog releases versions "
    "plans tiers pricing thresholds weights limits levels steps testimonials features faq faqs posts articles models "
    "migrations holidays schema"
)
_NODES_IN_A_TABLE = 2000
_NODES_IN_A_DATE = 12
_SERVED = (Destination.RETURNED, Destination.SENT, Destination.SHOWN, Destination.STORED)


def _find_fallbacks(module: Module) -> Iterator[Fake]:
    for function in functions_of(
        module, lines_with(module, (*_CUES, "rand"), _STAND_IN_NAME) if is_shipped(module) else ()
    ):
        for path in error_paths_of(function):
            stored = (each.value for each in sinks_of(path.function, path.body) if each.destination in _SERVED[1:])
            assigned = (each.children[-1] for each in path.body.children if each.kind == Kind.ASSIGN)
            for node in dict.fromkeys([*path.results, *stored, *assigned]):
                value = origins_of(node, path.function)
                name = _stand_in_name(value, path.function)
                is_random = _is_random_answer(value, function) or (node.kind == Kind.COMPREHENSION and value.chances)
                if (name or is_random) and not is_meant_to_pretend(node, path.function):
                    what = f"`{name}`" if name else "random data"
                    message = f"{title_of(function)} answers a failure with {what}"
                    yield fake(node, path.function, FAIL, message, _lines(value))


def _find_canned(module: Module) -> Iterator[Fake]:
    if not is_shipped(module):
        return
    named = lines_with(module, _CUES, _STAND_IN_NAME)
    seen: set[str] = set()
    # Innermost first, since that is where the data enters.
    for function in [*reversed(functions_of(module, named)), *([top_level(module)] if named else [])]:
        for each in _with_callbacks(function):
            yield from _named_data(each, seen)
    tables: set[Node] = set()
    for function in dict.fromkeys(_near_live_data(module)):
        if kind := _serves_as(owner_of(function)):
            yield from _written_out(function, kind, tables)


FAKE_FALLBACKS = Analysis(Fake, _find_fallbacks)
CANNED = Analysis(Fake, _find_canned)


@detector.on_run(FAKE_FALLBACK, reads=[FAKE_FALLBACKS])
def judge_fallbacks(run: Run) -> Iterator[Check]:
    return fake_checks(run, FAKE_FALLBACK, FAKE_FALLBACKS)


@detector.on_run(CANNED_DATA, reads=[CANNED])
def judge_canned_data(run: Run) -> Iterator[Check]:
    return fake_checks(run, CANNED_DATA, CANNED, yields_to=[FAKE_FALLBACKS, FAKED_PARTS])


def _named_data(function: Function, seen: set[str]) -> Iterator[Fake]:
    for sink in sinks_of(function):
        if sink.destination not in _SERVED or sink.value.kind in (Kind.STRING, Kind.NUMBER):
            continue
        value = origins_of(sink.value, function)
        name = _stand_in_name(value, function)
        if not name or name in seen or name in function.qualified:
            continue
        seen.add(name)
        if not is_meant_to_pretend(sink.node, function) and _is_used_in_earnest(name, function):
            is_fake = not _FAKE.isdisjoint(words(name))
            message = f"{title_of(function)} serves `{name}` as real data"
            found = fake(sink.value, function, FAIL if is_fake else WARN_IF_NEW, message, _lines(value))
            # Another use of the same data is no new fake.
            yield found._replace(digest=zlib.crc32(name.encode(errors="replace")))


def _is_used_in_earnest(name: str, function: Function) -> bool:
    """Whether some use of a name stands behind no demo switch."""
    uses = ((node, each) for each in function.top.mentioning(name) for node in each.uses.get(name, ()))
    read = (
        (node, each)
        for node, each in uses
        if each.above(node).kind not in (Kind.DECLARE, Kind.ASSIGN) or each.above(node).children[0] is not node
    )
    return any(not is_meant_to_pretend(node, each) for node, each in read)


def _stand_in_name(value: Value, function: Function) -> str:
    """The name by which a value says that it is made up, if what it holds agrees."""
    for name in value.names:
        said = [word for word in words(name) if word not in ("get", "generate", "create", "make", "build", "use")]
        if len(said) < 2 or said[-1] in _NO_DATA or (_FAKE | _SAMPLE).isdisjoint([said[0], said[-2]]):
            continue
        home = function.declaring(name)
        if home and name in home.parameters:
            continue
        if _is_imported_stand_in(name, said, function) or _holds_data(name, function):
            return name
    return ""


def _is_imported_stand_in(name: str, said: Sequence[str], function: Function) -> bool:
    imported = next((each for each in function.module.imports if each.alias == name and each.name), None)
    is_data = said[-1] == "data" or said[-1].endswith("s") or (imported and "data" in imported.module.lower())
    return imported is not None and not _FAKE.isdisjoint(said) and bool(is_data)


def _holds_data(name: str, function: Function) -> bool:
    """Whether a variable or a helper of this name gives records or a series that nothing was asked for."""
    for each in function.top.mentioning(name):
        helpers = (inner for inner in each.inner.values() if inner.name == name and inner.callable)
        given = [
            (sink.value, inner)
            for inner in helpers
            for sink in sinks_of(inner)
            if sink.destination == Destination.RETURNED
        ]
        if name in each.assignments:
            given.append((Node(Kind.NAME, name, each.line, each.line), each))
        for node, home in given:
            value = origins_of(node, home)
            if _records(value) + _series(value) > 0 and (
                Origin.STATE not in value.origins or _records(value) > 1 or value.chances
            ):
                return True
    return False


def _records(value: Value) -> int:
    """How many records in it have several fields written out."""
    nodes = (each for literal in value.literals for each in islice(literal.walk((Kind.LAMBDA,)), 400))
    return sum(len(_written_fields(each)) > 1 for each in nodes if each.text != ELEMENT)


def _series(value: Value) -> int:
    lists = (each for each in value.literals if each.kind == Kind.LIST and each.text != "tuple")
    return sum(len(each.children) > 2 for each in lists)


def _is_random_answer(value: Value, function: Function) -> bool:
    """Whether chance makes the data itself, and not just a key or a pause."""
    said = words(owner_of(function).name) or ("",)
    is_asked = verb(said) in GETTERS | CALCULATIONS and said[-1] not in _NO_DATA and not is_about_chance(" ".join(said))
    return Origin.CHANCE in value.origins and (is_asked or _records(value) + _series(value) > 0)


def _written_fields(record: Node) -> list[Node]:
    fields = [each for _, each in fields_of(record)]
    if record.kind == Kind.CALL and not fields and record.children[0].text[:1].isupper():
        fields = list(record.children[1:])
    return [
        each
        for each in fields
        if each.kind in (Kind.STRING, Kind.NUMBER, Kind.TEMPLATE, Kind.BINARY, Kind.CALL) and not is_blank(each)
    ]


def _lines(value: Value) -> list[int]:
    return [each.line for each in value.literals if each.kind in (Kind.LIST, Kind.MAP, Kind.CALL) and each.children][:2]


def _near_live_data(module: Module) -> list[Function]:
    lines = lines_with(module, _LIVE_CUES, _LIVE_LINE)
    if sum(len(_LIVE_LINE.findall(module.lines[line - 1])) for line in lines) < 2:
        return []
    return [each for function in functions_near(module, lines) for each in _with_callbacks(function)]


def _with_callbacks(function: Function) -> list[Function]:
    return [function, *(each for each in function.inner.values() if is_inline(each) and function.callable)]


def _serves_as(function: Function) -> str:
    said = words(function.name) or ("",)
    if not function.callable or is_setting(said) or not _STATIC.isdisjoint(said):
        return ""
    if function.route:
        return "route"
    if verb(said) in FETCHES | {"collect"}:
        return "loader"
    if verb(said) in GETTERS or said[0] == "use":
        return "getter"
    return (
        "component"
        if function.name[:1].isupper() and not function.idioms.implicit_receiver and function.idioms.capital_constructs
        else ""
    )


def _written_out(function: Function, kind: str, seen: set[Node]) -> Iterator[Fake]:
    for sink in sinks_of(function):
        if sink.destination not in _SERVED or (is_inline(function) and sink.destination == Destination.RETURNED):
            continue
        value = origins_of(sink.value, function)
        if any(not _STATIC.isdisjoint(words(name)) for name in value.names):
            continue
        for literal in _with_lists(value.literals, sink.value):
            if literal in seen or literal.kind not in (Kind.LIST, Kind.MAP, Kind.CALL) or literal.text == ELEMENT:
                continue
            seen.add(literal)
            if (what := _live_data(literal)) and not is_meant_to_pretend(sink.node, function):
                yield _canned(sink, literal, what, function, kind, value)


def _with_lists(literals: Sequence[Node], served: Node) -> list[Node]:
    """`List.of(…)` is a list too."""
    return [*literals, served] if served.kind == Kind.CALL and last_name(served) == "of" else list(literals)


def _canned(sink: Sink, literal: Node, what: str, function: Function, kind: str, value: Value) -> Fake:
    roles = {each.role for each in activities_of(owner_of(function))}
    is_all = kind in ("route", "loader") and roles.isdisjoint((Role.READ, Role.WORK))
    message = f"{title_of(function)} serves {what} that are written out in the source"
    # "2 hours ago" and "+12%" are true at one moment alone, so no page can mean to show them for ever.
    is_stale = any(map(_is_recent, islice(literal.walk((Kind.LAMBDA,)), _NODES_IN_A_TABLE)))
    certainty = FAIL if is_all else FAIL_IF_NEW if is_stale or (kind == "getter" and what == "records") else WARN
    return fake(literal, function, certainty, message)._replace(end_line=literal.line)


def _live_data(literal: Node) -> str:
    """`records` or `figures`, if a literal holds what only a running system could know."""
    nodes = list(islice(literal.walk((Kind.LAMBDA,)), _NODES_IN_A_TABLE))
    for each in nodes:
        rows = list(map(_fields, each.children)) if each.kind == Kind.LIST or last_name(each) == "of" else []
        rows = rows[each.kind == Kind.CALL :]
        if len(rows) > 1 and sum(map(_is_live_record, rows)) * 2 > len(rows):
            return "records"
    figures = [key for each in nodes for key, value in fields_of(each) if _is_live_figure(key, value)]
    is_nested_in_list = literal.kind == Kind.LIST
    return "figures" if len(set(figures)) > 2 and not is_nested_in_list else ""


def _fields(record: Node) -> list[tuple[str, Node]]:
    """A constructor's first number is taken for its `id`, since its arguments have no names."""
    given = record.children[1:] if record.kind == Kind.CALL else ()
    by_place = [("id" if not at and each.kind == Kind.NUMBER else "", each) for at, each in enumerate(given)]
    return list(fields_of(record)) or by_place


def _is_live_record(fields: Sequence[tuple[str, Node]]) -> bool:
    keys = {word for key, _ in fields for word in words(key)}
    if "version" in keys or len(fields) < 2:
        return False
    moments = any(_is_moment(value) for _, value in fields)
    figures = sum(_is_live_figure(key, value) for key, value in fields)
    trend = any(value.kind == Kind.STRING and _TREND.match(value.text) for _, value in fields)
    is_series = not keys.isdisjoint(("month", "day", "date", "time", "week")) and figures > 0
    return (
        trend
        or is_series
        or figures > 2
        or (moments and (figures > 0 or not keys.isdisjoint(("id", "status", "user"))))
    )


def _is_moment(value: Node) -> bool:
    """A date, `2 hours ago`, or the time now less a fixed interval."""
    parts = list(islice(value.walk((Kind.LAMBDA,)), _NODES_IN_A_DATE))
    is_past = any(each.kind == Kind.BINARY and each.text == "-" and _is_fixed_interval_ago(each) for each in parts)
    return is_past or any(each.kind == Kind.STRING and _MOMENT.match(each.text) for each in parts[:4])


def _is_fixed_interval_ago(difference: Node) -> bool:
    start, interval = difference.children[:2]
    is_fixed = all(each.kind in (Kind.NUMBER, Kind.BINARY) for each in interval.walk())
    return is_fixed and last_name(start).lower() == "now"


def _is_recent(node: Node) -> bool:
    return node.kind == Kind.STRING and (node.text.endswith(" ago") or bool(_TREND.match(node.text)))


def _is_live_figure(key: str, value: Node) -> bool:
    said = words(key)
    is_figure = value.kind == Kind.NUMBER or (value.kind == Kind.STRING and bool(_FIGURE.match(value.text)))
    is_round = value.text.strip("0.") in ("", "1")
    return (
        is_figure
        and not is_round
        and not _LIVE_FIGURES.isdisjoint(said)
        and not is_setting(said)
        and "weight" not in said
    )
