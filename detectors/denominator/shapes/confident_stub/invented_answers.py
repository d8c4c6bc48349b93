"""An error path answers with measurements or records that are written out, and whose name does not say so."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from denominator.api import (
    ABSENT,
    ELEMENT,
    Analysis,
    Check,
    Destination,
    ErrorPath,
    Function,
    Kind,
    Module,
    Node,
    Origin,
    Role,
    Run,
    Value,
    activities_of,
    error_paths_of,
    fields_of,
    functions_of,
    is_blank,
    last_name,
    lines_with,
    names,
    origins_of,
    regex,
    role_of,
    sinks_of,
    unwrapped,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._failures import FUNCTIONS, absences_in, said_at
from denominator.shapes.confident_stub._fakes import (
    FAIL_IF_NEW,
    WARN_IF_NEW,
    Fake,
    checks_of_fakes,
    fake,
    is_meant_to_pretend,
    is_shipped,
    owner_of,
    title_of,
)
from denominator.shapes.confident_stub._mock_names import value_named
from denominator.shapes.confident_stub._names import is_about_chance, is_setting
from denominator.shapes.confident_stub._records import count_records
from denominator.shapes.confident_stub._rows import LIKELY, SURE, rows_of, signs_of_data
from denominator.shapes.confident_stub._triggers import may_hide_a_failure
from denominator.shapes.confident_stub._verdicts import admits_failure, strings
from denominator.shapes.confident_stub.canned_data import CANNED, FAKE_FALLBACK, FAKE_FALLBACKS
from denominator.shapes.confident_stub.faked_parts import FAKED_PARTS

_CUES = vocabulary("catch except err else mock fake dummy sample demo simulat synthetic _key apikey available")
_SERVED = (Destination.SENT, Destination.SHOWN, Destination.STORED)
_TURNS_TO_A_FAKE = regex(
    r"(?i)(?<!never )(?<!not )(?<!n't )(?:back to|us(?:e|ing)|return(?:ing)?) (?:an? )?"
    r"(?:mock|fake|dummy|simulated|synthetic|demo(?! mode))"
)
# "Fall back to mock data", "using sample values"
_CONFESSED = regex(
    r"(?i)\b(?:mock|fake|dummy|sample|demo|simulated|synthetic|hard-?coded)(?: \w+){0,2} "
    rf"(?:data|values|results?|responses?|stats|metrics|prices)\b|{_TURNS_TO_A_FAKE.pattern.removeprefix('(?i)')}"
)
# `LoadDemoLogs`, `get_mock_data`, but not `useDemoMode`
_LOADS_STAND_INS = regex(
    r"(?:load|use|show|populate|get|generate|create|build) (?:\w+ )?(?:mock|fake|dummy|sample|demo|simulated) "
    r"(?:\w+ )*(?:data|\w+s|response|result)(?: async)?"
)
_STAND_INS = vocabulary("mock fake dummy")
# A default for these is a choice, and no claim about the world.
_CHOSEN = vocabulary(
    "config configuration settings options preferences prefs defaults params parameters policy limits thresholds theme "
    "layout weights pricing timeout retries port width height size version code status interval ttl x y priority "
    "targets"
)
_READINGS = vocabulary(
    "price prices balance balances score scores rate rates usage accuracy latency uptime coverage revenue temperature "
    "stats statistics metrics quotes"
)
_FINDINGS = vocabulary("data analysis insights recommendations predictions forecast")
_DISCLOSURES = vocabulary("error errors fallback degraded unavailable stale")
_VALUES = (Kind.MAP, Kind.LIST, Kind.CALL, Kind.NAME, Kind.AWAIT, Kind.UNARY)
_FEWEST_FIGURES = 2


def _find(module: Module) -> Iterator[Fake]:
    for function in functions_of(module, lines_with(module, _CUES) if is_shipped(module) else ()):
        for path in (*error_paths_of(function), *absences_in(function), *_last_resorts(function)):
            found = _loads_stand_ins(path) or next(filter(None, (_invented(e, path) for e in _answers(path))), None)
            found = found or _guessed_reading(path) or _announced(path)
            if found and not is_meant_to_pretend(path.node, function):
                # A fake on the path that succeeds is another one.
                own = tuple(line for line in found.sources if not path.attempt.line <= line <= path.attempt.end_line)
                yield found._replace(extent=(path.node.line, max(path.node.end_line, path.body.end_line)), sources=own)


INVENTED_ANSWERS = Analysis(Fake, _find, eager=False)


@detector.on_run(FAKE_FALLBACK, only_if=may_hide_a_failure, reads_changed=[INVENTED_ANSWERS])
def judge_invented_answers(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, FAKE_FALLBACK, INVENTED_ANSWERS, yields_to=[FAKE_FALLBACKS, CANNED, FAKED_PARTS])


def _last_resorts(function: Function) -> Iterator[ErrorPath]:
    """What it does when the real source is missing or gave nothing, if a remark there says that this is made up."""
    for node in function.nodes:
        if node.kind == Kind.IF and _is_a_lack(node.children[0]):
            path = ErrorPath(node, node.children[1], function, ABSENT)
            yield from [path] if path.leaves and _CONFESSED.search(said_at(path)) else ()
    statements = function.body.children
    for at, (tried, first) in enumerate(pairwise(statements), 1):
        returns = [each for each in tried.walk(FUNCTIONS) if each.kind == Kind.RETURN]
        path = ErrorPath(first, first, function, ABSENT)
        if not returns or admits_failure(returns[-1]) or not _CONFESSED.search(said_at(path)):
            continue
        if any(each.role in (Role.READ, Role.WORK) for each in activities_of(function, statements[:at])):
            yield path._replace(body=Node(Kind.BLOCK, "", first.line, function.end_line, statements[at:]))


def _is_a_lack(condition: Node) -> bool:
    """`not rows`, `rows.length == 0`, or either of two such"""
    if condition.kind == Kind.COMPARE:
        return condition.text in ("is", "==", "===") and is_blank(condition.children[-1])
    return condition.text == "not" or (condition.text == "or" and any(map(_is_a_lack, condition.children)))


def _loads_stand_ins(path: ErrorPath) -> Fake | None:
    """It calls a function whose name says that it fills the screen or the store with samples."""
    for call in (each for each in path.body.walk(FUNCTIONS) if each.kind == Kind.CALL):
        if _LOADS_STAND_INS.fullmatch(" ".join(words(last_name(call)))) and not is_meant_to_pretend(
            call, path.function
        ):
            message = f"{title_of(path.function)} answers a failure with what `{last_name(call)}` gives"
            return fake(call, path.function, FAIL_IF_NEW, message)
    return None


def _announced(path: ErrorPath) -> Fake | None:
    """It says that it turns to made-up data and gives some answer, wherever that is made."""
    function, body = path.function, path.body
    statements = [each for each in body.children if each.kind in (Kind.CALL, Kind.RETURN)] * (body.kind == Kind.BLOCK)
    logs = (strings(each) for each in statements if each.kind == Kind.CALL)
    remarks = (each.text for each in function.module.comments if path.node.line <= each.line <= body.end_line)
    said = _TURNS_TO_A_FAKE.search("\n".join([*logs, *remarks]))
    # A dummy fills a slot, and is seldom passed off as data.
    if not said or said[0].endswith("dummy") or path.node in body.children:
        return None
    for sink in (sink for each in statements for sink in sinks_of(function, each)):
        is_given = sink.destination in (Destination.RETURNED, Destination.SENT) and sink.value.text != ELEMENT
        is_kept = sink.destination == Destination.STORED and role_of(sink.node, function) == Role.STATE
        is_data = sink.value.kind != Kind.BOOLEAN and not is_blank(sink.value) and not admits_failure(sink.node)
        if (is_given or is_kept) and is_data:
            message = f'{title_of(function)} answers a failure with what it says is made up: "{said[0]}"'
            return fake(sink.node, function, FAIL_IF_NEW, message)
    return None


def _answers(path: ErrorPath) -> list[Node]:
    """What it returns, sends, shows or keeps, unless it also reports the failure to its caller."""
    statements = path.body.children if path.body.kind == Kind.BLOCK else []
    if any(each.kind in (Kind.RETURN, Kind.THROW) and admits_failure(each) for each in statements):
        return []
    served = (each.value for each in sinks_of(path.function, path.body) if each.destination in _SERVED)
    assigned = (each.children[-1] for each in statements if each.kind == Kind.ASSIGN)
    answers = dict.fromkeys([*path.results, *served, *assigned])
    values = (each for each in answers if each.kind in _VALUES and all(part.text != ELEMENT for part in each.walk()))
    return [each for each in values if not is_meant_to_pretend(each, path.function)]


def _invented(answer: Node, path: ErrorPath) -> Fake | None:
    function, value = path.function, origins_of(answer, path.function)
    owner = words(owner_of(function).name)
    start = f"{title_of(function)} answers a failure with"
    call = unwrapped(answer)
    holder = names(call)[-2:-1] if call.kind == Kind.CALL else ()
    if any(words(each)[:1] and words(each)[0] in _STAND_INS for each in holder):
        return fake(answer, function, FAIL_IF_NEW, f"{start} what `{holder[0]}` gives")
    if Origin.CHANCE in value.origins and not {"embed", "embedding", "embeddings", "encode"}.isdisjoint(owner):
        return fake(answer, function, FAIL_IF_NEW, f"{start} random data")
    figures, texts = _written_out(value)
    if len(figures) + texts >= _FEWEST_FIGURES and _CONFESSED.search(said_at(path)):
        certainty = FAIL_IF_NEW if figures or value.is_made_up else WARN_IF_NEW
        return fake(
            answer,
            function,
            certainty,
            f"{start} data that it says is made up",
            _made(value, last_name(call), function),
        )
    made = _made(value, last_name(call), function)
    said = [*owner, *(word for name in value.names for word in words(name))]
    is_chosen = not _CHOSEN.isdisjoint(said) or is_about_chance(" ".join(said))
    signs = max((signs_of_data(rows) for each in value.literals if (rows := rows_of(each))), default=0)
    if signs >= SURE and not is_chosen:
        return fake(answer, function, FAIL_IF_NEW, f"{start} records that are written in the source", made)
    is_written = call.kind == Kind.MAP or (call.kind == Kind.CALL and function.helper(call.children[0]))
    if len(figures) >= _FEWEST_FIGURES and (is_written or value.is_made_up) and not is_chosen:
        listed = ", ".join(f"`{each}`" for each in figures[:3])
        return fake(answer, function, WARN_IF_NEW, f"{start} figures that are written in the source: {listed}", made)
    named = next((name for name in value.names if _is_a_stock_answer(name)), "")
    if named and count_records(value) and not _says_it_failed(value):
        return fake(
            answer,
            function,
            WARN_IF_NEW,
            f"{start} `{named}`, which is written in the source",
            _made(value, named, function),
        )
    if signs >= LIKELY and not is_chosen and path.attempt is not ABSENT:
        return fake(answer, function, WARN_IF_NEW, f"{start} records that are written in the source", made)
    return None


def _is_a_stock_answer(name: str) -> bool:
    """`FALLBACK_PRICES` and `get_fallback_analysis` stand for something found out, as `FALLBACK_LOCALE` does not."""
    said = words(name)
    return "fallback" in said[:2] and said[-1] in _FINDINGS | _READINGS


def _says_it_failed(value: Value) -> bool:
    fields = (field for literal in value.literals for field in fields_of(literal))
    return any(not _DISCLOSURES.isdisjoint(words(key)) or "fallback" in each.text.lower() for key, each in fields)


def _made(value: Value, name: str, function: Function) -> list[int]:
    definition, _ = value_named(name, function)
    lines = [definition.line, *(each.line for each in value.literals if each.children)]
    return list(filter(None, lines))[:2]


def _guessed_reading(path: ErrorPath) -> Fake | None:
    """`except OSError: return 3000` in `get_price`, and `job["risk_score"] = 75` in a handler."""
    function = path.function
    for each in path.body.children if path.body.kind == Kind.BLOCK and path.attempt is not ABSENT else ():
        if each.kind not in (Kind.RETURN, Kind.ASSIGN) or each.children[-1].kind != Kind.NUMBER or each.text == "+=":
            continue
        target, number = each.children[0], each.children[-1]
        key = target.children[-1].text if target.kind == Kind.INDEX else last_name(target)
        said = words(function.name if each.kind == Kind.RETURN else key)
        if not _READINGS.isdisjoint(said[-2:]) and _is_a_figure(said, number) and not number.text.startswith("-"):
            message = f"{title_of(function)} answers a failure with {number.text}, as if that had been measured"
            return fake(each, function, WARN_IF_NEW, message)
    return None


def _written_out(value: Value) -> tuple[list[str], int]:
    """The keys whose values are figures that could have been measured, and how many others are plain texts."""
    literals = (each for each in value.literals if each.text != ELEMENT)
    fields = [field for literal in literals for each in literal.walk(FUNCTIONS) for field in fields_of(each)]
    figures = (key for key, each in fields if each.kind == Kind.NUMBER and _is_a_figure(words(key), each))
    return list(dict.fromkeys(figures)), sum(each.kind == Kind.STRING and not is_blank(each) for _, each in fields)


def _is_a_figure(key: tuple[str, ...], number: Node) -> bool:
    """0, 1, a half and 100 are what one says for "unknown"."""
    return (
        number.text.strip("0.") not in ("", "1", "5")
        and key[-1:] != ("id",)
        and not is_setting(key)
        and _CHOSEN.isdisjoint(key)
    )
