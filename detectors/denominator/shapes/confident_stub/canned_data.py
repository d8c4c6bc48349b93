"""Production code serves data that is written out in the source, as if it had been looked up."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence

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
    functions_of,
    is_inline,
    last_name,
    lines_with,
    names,
    origins_of,
    regex,
    sinks_of,
    top_level,
    unwrapped,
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
    checks_of_fakes,
    fake,
    functions_near,
    is_meant_to_pretend,
    is_shipped,
    is_used_in_earnest,
    owner_of,
    place_of,
    title_of,
)
from denominator.shapes.confident_stub._mock_names import FAKE, MOCK_MODULES, NO_DATA, SAMPLE, home_of, is_a_trial
from denominator.shapes.confident_stub._names import (
    CALCULATIONS,
    FETCHES,
    GETTERS,
    PICTURES,
    STATIC,
    is_about_chance,
    is_setting,
    verb,
)
from denominator.shapes.confident_stub._records import (
    count_records,
    count_series,
    is_of_one_moment,
    lines_of_live_data,
    live_data,
)
from denominator.shapes.confident_stub._stand_ins import stand_ins
from denominator.shapes.confident_stub.faked_parts import FAKED_PARTS

CANNED_DATA = detector.rule(
    "canned-data",
    summary="A route, command, hook, store or component serves mock data, or data written out in the source.",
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

_CUES = (*FAKE, *SAMPLE)
# `mockOrders`, `SAMPLE_ROWS`, `getDemoData`, and a draw: `Math.random()`, `rand::random()`
_STAND_IN_NAME = regex(rf"(?i:{'|'.join(sorted(_CUES))})(?:_[A-Za-z]|[A-Z][a-z])|(?i:\brand(?:om)?\w*[.:(])")
# `Trip.sampleData`, `MockData.trips`
_STAND_IN_MEMBER = regex(r"(?i)\w\.(?:mock|fake|dummy|sample)_?data$|^(?:mock|fake|dummy|sample)data\.")
# `orders` and `ORDERS`, but not the type `Order`
_VALUE_NAME = regex(r"[a-z_]|[A-Z][A-Z_]")
_DATA_MODULES = MOCK_MODULES | vocabulary("sample samples data")
_MEMBERSHIP = vocabulary("has includes contains Contains isdisjoint")
_NAME = regex(r"[\w$]+")
_LONGEST_LINE = 1000
_SERVED = (Destination.RETURNED, Destination.SENT, Destination.SHOWN, Destination.STORED)


def _find_fallbacks(module: Module) -> Iterator[Fake]:
    for function in functions_of(
        module, lines_with(module, (*_CUES, "rand"), _STAND_IN_NAME) if is_shipped(module) else ()
    ):
        for path in error_paths_of(function):
            stored = (each.value for each in sinks_of(path.function, path.body) if each.destination in _SERVED[1:])
            assigned = (each.children[-1] for each in path.body.children if each.kind == Kind.ASSIGN)
            for node in dict.fromkeys([*path.results, *stored, *assigned]):
                # Every catch of a function shares the error's name, and so the conditions around the others.
                if path.node.kind == Kind.CATCH and path.node.text and names(node)[:1] == (path.node.text,):
                    continue
                value = origins_of(node, path.function)
                name = _stand_in_name(value, path.function) or _stand_in_argument(node, path.function)
                is_random = _is_random_answer(value, function) or (node.kind == Kind.COMPREHENSION and value.chances)
                if (name or is_random) and not is_meant_to_pretend(node, path.function):
                    what = f"`{name}`" if name else "random data"
                    message = f"{title_of(function)} answers a failure with {what}"
                    yield fake(node, path.function, FAIL, message, _lines(value))


def _find_canned(module: Module) -> Iterator[Fake]:
    if not is_shipped(module):
        return
    cued = lines_with(module, _CUES)
    yield from stand_ins(module, cued)
    named = [line for line in cued if _names_a_stand_in(module, line)]
    seen: set[str] = set()
    # Innermost first, since that is where the data enters.
    for function in [*reversed(functions_of(module, named)), *([top_level(module)] if named else [])]:
        for each in _with_callbacks(function):
            yield from _named_data(each, seen)
    yield from _imported_data(module, seen)
    tables: set[Node] = set()
    for function in dict.fromkeys(_near_live_data(module)):
        if (kind := _serves_as(owner_of(function))) and PICTURES.isdisjoint(place_of(function)):
            yield from _written_out(function, kind, tables)


FAKE_FALLBACKS = Analysis(Fake, _find_fallbacks)
CANNED = Analysis(Fake, _find_canned)


@detector.on_run(FAKE_FALLBACK, reads=[FAKE_FALLBACKS])
def judge_fallbacks(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, FAKE_FALLBACK, FAKE_FALLBACKS)


@detector.on_run(CANNED_DATA, reads=[CANNED])
def judge_canned_data(run: Run) -> Iterator[Check]:
    # That module builds on this one.
    from denominator.shapes.confident_stub.written_data import WRITTEN_DATA

    return checks_of_fakes(run, CANNED_DATA, CANNED, [FAKE_FALLBACKS, FAKED_PARTS], failed_by=[WRITTEN_DATA])


def _names_a_stand_in(module: Module, line: int) -> bool:
    text = module.lines[line - 1][:_LONGEST_LINE]
    if not _STAND_IN_NAME.search(text):
        return False
    cued = (name for name in _NAME.findall(text) if not (FAKE | SAMPLE).isdisjoint(words(name)))
    return any(name.lower().endswith("data") or _is_stand_in(name, top_level(module).at(line)) for name in cued)


def _named_data(function: Function, seen: set[str]) -> Iterator[Fake]:
    for sink in sinks_of(function):
        if sink.destination not in _SERVED or sink.value.kind in (Kind.STRING, Kind.NUMBER):
            continue
        value = origins_of(sink.value, function)
        name = _stand_in_name(value, function)
        if not name or name in seen or name in function.qualified:
            continue
        seen.add(name)
        if not is_meant_to_pretend(sink.node, function) and is_used_in_earnest(name, function):
            is_fake = not (FAKE.isdisjoint(words(name)) or is_a_trial(function.module.path))
            message = f"{title_of(function)} serves `{name}` as real data"
            found = fake(sink.value, function, FAIL if is_fake else WARN_IF_NEW, message, _lines(value))
            # Another use of the same data is no new fake.
            yield found._replace(digest=zlib.crc32(name.encode(errors="replace")))


def _imported_data(module: Module, reported: set[str]) -> Iterator[Fake]:
    """What is served from a module of data. Whether that is made up shows only in the other file."""
    for imported in module.imports:
        said, name = words(home_of(imported.module)), imported.alias
        is_mock = not MOCK_MODULES.isdisjoint([*said, *words(name)[:2]])
        is_data = is_mock or not _DATA_MODULES.isdisjoint(said)
        if not is_data or name in reported or not STATIC.isdisjoint([*said, *words(name)]):
            continue
        for function in top_level(module).mentioning(name) if imported.name and _VALUE_NAME.match(name) else ():
            if function.callable and (node := _serving(name, function, is_mock)):
                is_sure = is_mock or _serves_as(owner_of(function)) in ("route", "loader")
                message = f"{title_of(function)} serves `{name}`, whose records are written out"
                made = fake(node, function, FAIL_IF_NEW if is_sure else WARN_IF_NEW, message)
                digest = zlib.crc32(name.encode(errors="replace"))
                yield made._replace(digest=digest, imported=(imported.module, imported.name))
                break


def _serving(name: str, function: Function, is_mock: bool) -> Node | None:
    """Where a function serves an imported name. Whoever calls a mock takes its answer for real, wherever that goes."""
    uses = [each for each in function.uses.get(name, ()) if each.kind == Kind.NAME]
    if all(is_meant_to_pretend(each, function) for each in uses):
        return None
    served = (each.value for each in sinks_of(function) if each.destination in _SERVED)
    found = next((each for each in served if name in origins_of(each, function).names), None)
    if found is None and is_mock:
        found = next((each for each in function.nodes if each.kind == Kind.CALL and names(each)[0] == name), None)
    return found


def _stand_in_name(value: Value, function: Function) -> str:
    """The name by which a value says that it is made up, if what it holds agrees."""
    return next((name for name in value.names if _STAND_IN_MEMBER.search(name) or _is_stand_in(name, function)), "")


def _is_stand_in(name: str, function: Function) -> bool:
    said = [word for word in words(name) if word not in ("get", "generate", "create", "make", "build", "use")]
    if (
        len(said) < 2
        or name.startswith("USE_")
        or said[0] in ("is", "has", "filter", "remove", "detect")
        or said[-1] in NO_DATA
        or (FAKE | SAMPLE).isdisjoint([said[0], said[-2]])
    ):
        return False
    home = function.declaring(name)
    if home and name in home.parameters:
        return False
    return _is_imported_stand_in(name, said, function) or _holds_data(name, function)


def _stand_in_argument(node: Node, function: Function) -> str:
    """The made-up data that a call is given to filter or convert."""
    call = unwrapped(node)
    given = call.children[1:] if call.kind == Kind.CALL else ()
    return next(filter(None, (_stand_in_name(origins_of(each, function), function) for each in given)), "")


def _is_imported_stand_in(name: str, said: Sequence[str], function: Function) -> bool:
    imported = next((each for each in function.module.imports if each.alias == name and each.name), None)
    # What a function gives shows only in its own file.
    is_called = any(each.kind == Kind.CALL and names(each) == (name,) for each in function.nodes)
    is_plural = said[-1].endswith("s") and not (is_called and words(name)[0] in FAKE)
    is_data = said[-1] == "data" or is_plural or (imported and "data" in imported.module.lower())
    return bool(imported and is_data) and not FAKE.isdisjoint(said) and not _is_a_filter(name, function)


def _is_a_filter(name: str, function: Function) -> bool:
    """Code that asks whether something is among the mocks tells them apart, and does not serve them."""
    for node in (node for each in function.top.mentioning(name) for node in each.nodes):
        if node.kind == Kind.COMPARE and node.text in ("in", "not in") and node.children[-1].text == name:
            return True
        if node.kind == Kind.CALL and last_name(node) in _MEMBERSHIP and names(node)[:-1] == (name,):
            return True
    return False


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
            if count_records(value) + count_series(value) > 0 and (
                Origin.STATE not in value.origins or count_records(value) > 1 or value.chances
            ):
                return True
    return False


def _is_random_answer(value: Value, function: Function) -> bool:
    """Whether chance makes the data itself, and not just a key or a pause."""
    said = words(owner_of(function).name) or ("",)
    is_asked = verb(said) in GETTERS | CALCULATIONS and said[-1] not in NO_DATA and not is_about_chance(" ".join(said))
    return Origin.CHANCE in value.origins and (is_asked or count_records(value) + count_series(value) > 0)


def _lines(value: Value) -> list[int]:
    return [each.line for each in value.literals if each.kind in (Kind.LIST, Kind.MAP, Kind.CALL) and each.children][:2]


def _near_live_data(module: Module) -> list[Function]:
    lines = lines_of_live_data(module)
    near = [each for function in functions_near(module, lines) for each in _with_callbacks(function)]
    return [*near, top_level(module)] if lines and _is_a_component(module) else near


def _is_a_component(module: Module) -> bool:
    """Whether the file itself ends in markup."""
    return any(each.text == ELEMENT for each in module.body.children[-1:])


def _with_callbacks(function: Function) -> list[Function]:
    return [function, *(each for each in function.inner.values() if is_inline(each) and function.callable)]


def _serves_as(function: Function) -> str:
    said = words(function.name) or ("",)
    if function.parent is None and _is_a_component(function.module):
        return "component"
    if not function.callable or is_setting(said) or not STATIC.isdisjoint(said):
        return ""
    if function.route:
        return "route"
    if verb(said) in FETCHES | {"collect"}:
        return "loader"
    if verb(said) in GETTERS or said[0] == "use":
        return "getter"
    if verb(said) in CALCULATIONS | {"check"}:
        return "calculation"
    idioms = function.idioms
    is_component = function.name[:1].isupper() and not idioms.implicit_receiver and idioms.capital_constructs
    return "component" if is_component else ""


def _written_out(function: Function, kind: str, seen: set[Node]) -> Iterator[Fake]:
    for sink in sinks_of(function):
        if sink.destination not in _SERVED or (is_inline(function) and sink.destination == Destination.RETURNED):
            continue
        value = origins_of(sink.value, function)
        if any(not STATIC.isdisjoint(words(name)) for name in value.names):
            continue
        for literal in _with_lists(value.literals, sink.value):
            if literal in seen or literal.kind not in (Kind.LIST, Kind.MAP, Kind.CALL) or literal.text == ELEMENT:
                continue
            seen.add(literal)
            if (what := live_data(literal)) and not is_meant_to_pretend(sink.node, function):
                yield _canned(sink, literal, what, function, kind)


def _with_lists(literals: Sequence[Node], served: Node) -> list[Node]:
    """`List.of(…)` is a list too."""
    return [*literals, served] if served.kind == Kind.CALL and last_name(served) == "of" else list(literals)


def _canned(sink: Sink, literal: Node, what: str, function: Function, kind: str) -> Fake:
    roles = {each.role for each in activities_of(owner_of(function)) if each.node is not sink.node}
    is_all = kind in ("route", "loader") and roles.isdisjoint((Role.READ, Role.WORK))
    message = f"{title_of(function)} serves {what} that are written out in the source"
    is_stale = is_of_one_moment(literal)
    certainty = FAIL if is_all else FAIL_IF_NEW if is_stale or (kind == "getter" and what == "records") else WARN
    if any(path.body.line <= sink.node.line <= path.body.end_line for path in error_paths_of(function)):
        certainty, message = FAIL, f"{message}, in place of a failure"
    return fake(literal, function, certainty, message)._replace(end_line=literal.line)
