"""A pause stands where the work should be, and a made-up result or good news follows it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from denominator.api import (
    ELEMENT,
    LANGUAGES,
    Activity,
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
    activities_of,
    activities_on_path,
    functions_of,
    is_inline,
    last_name,
    lines_with,
    names,
    origins_of,
    regex,
    results_of,
    role_of,
    sinks_of,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._confessions import confession_in
from denominator.shapes.confident_stub._fakes import (
    FAIL,
    FAIL_IF_NEW,
    WARN_IF_NEW,
    Fake,
    checks_of_fakes,
    fake,
    is_meant_to_pretend,
    is_shipped,
    owner_of,
    promises_a_write,
    title_of,
)
from denominator.shapes.confident_stub._records import count_records
from denominator.shapes.confident_stub._scanning import PAUSE_CUES
from denominator.shapes.confident_stub._substitutes import REAL, calls_for_work
from denominator.shapes.confident_stub._verdicts import admits_failure, says_success, strings
from denominator.shapes.confident_stub.canned_data import CANNED
from denominator.shapes.confident_stub.faked_parts import FAKED_PARTS
from denominator.shapes.confident_stub.no_effect import EMPTY_CLAIMS
from denominator.shapes.confident_stub.random_data import RANDOM_FIGURES

SIMULATED_WORK = detector.rule(
    "simulated-work",
    summary="A function waits a fixed time and does no work, behind a spinner or before a made-up result or good news.",
    why="The pause feels like a request or a computation, so whoever tries the feature believes that it works.",
    remedy="Replace the pause with the real work. If that has to wait, report that the feature is not available.",
    languages=LANGUAGES,
)

_GOOD_NEWS = regex(r"(?i)\b(?:success(?:ful(?:ly)?)?|completed?|generated|verified|connected)\b")
# Waiting is the very job of these.
_WAITING = vocabulary("wait sleep delay pause timeout idle tick throttle debounce poll animate animation slow")
_DECIMAL = regex(r"\d+(?:[._]\d+)?(?:_\d+)*")
_PACING = regex(r"animat|debounc|typing (?:delay|effect|indicator)")
_BROWSER_STORES = ("localStorage", "sessionStorage")
_SHORTEST_MS = 500
_LONGEST_SECONDS = 10


def _find(module: Module) -> Iterator[Fake]:
    pausing = functions_of(module, lines_with(module, (*PAUSE_CUES, "setinterval")) if is_shipped(module) else ())
    updaters = (each for function in pausing for each in function.inner.values() if _updates_state(each))
    for function in dict.fromkeys([*pausing, *updaters]):
        owner = owner_of(function)
        if not _WAITING.isdisjoint(words(f"{owner.name} {owner.route}")):
            continue
        for sink in sinks_of(function):
            what = _given(sink, function)
            pause = _lone_pause(sink, function) if what else None
            if pause and not is_meant_to_pretend(sink.node, function):
                is_paced = calls_for_work(owner) or any("typing" in words(name) for name in owner.uses)
                certainty = FAIL if not _is_a_timer(pause) else WARN_IF_NEW if is_paced else FAIL_IF_NEW
                message = f"{title_of(function)} only waits, and then {what}"
                yield fake(sink.node, function, certainty, message, [pause.line])
        if function is owner and (pause := _busy_pause(function)) and not is_meant_to_pretend(pause, function):
            yield fake(pause, function, _certainty(owner), f"{title_of(owner)} shows that it is busy, and only waits")


PAUSES = Analysis(Fake, _find)


@detector.on_run(SIMULATED_WORK, reads=[PAUSES])
def judge_simulated_work(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, SIMULATED_WORK, PAUSES, yields_to=[FAKED_PARTS, EMPTY_CLAIMS, CANNED, RANDOM_FIGURES])


def _updates_state(function: Function) -> bool:
    """`setRows(rows => [...rows, row])`"""
    return (
        is_inline(function) and function.parent is not None and role_of(function.holder, function.parent) == Role.STATE
    )


def _given(sink: Sink, function: Function) -> str:
    """What is wrong with a value, if no work came before it."""
    if sink.destination in (Destination.PASSED, Destination.LOGGED) or sink.node.text == ELEMENT:
        return ""
    if sink.node.kind == Kind.YIELD or admits_failure(sink.node):
        return ""
    if sink.destination == Destination.SHOWN:
        # In whatever language, what a save shows when it has not failed is good news.
        is_good = _GOOD_NEWS.search(f"{last_name(sink.node)} {strings(sink.value)}")
        return "reports success" if is_good or promises_a_write(owner_of(function)) else ""
    if sink.destination == Destination.RETURNED and is_inline(function) and not _updates_state(function):
        return ""
    value = origins_of(sink.value, function)
    if Origin.STATE in value.origins or any(each.text == ELEMENT for each in value.literals):
        return ""
    if count_records(value):
        return "gives a made-up result"
    is_verdict = sink.destination != Destination.STORED and sink.value.kind != Kind.BOOLEAN
    return "reports success" if is_verdict and says_success(sink.value) else ""


def _lone_pause(sink: Sink, function: Function) -> Node | None:
    """The fixed pause before a sink, on a path where nothing else could have brought its value about."""
    activities = activities_on_path(sink.node, function)
    harmless = {*_BROWSER_STORES, *function.idioms.preconditions}
    if any(each.role == Role.WORK and names(each.node)[0] not in harmless for each in activities):
        return None
    for pause in (each for each in activities if each.role == Role.WAIT and each.node.line <= sink.node.line):
        is_retry = any(each.kind in (Kind.LOOP, Kind.CATCH) for each in pause.function.ancestors(pause.node))
        is_polled = any(each.role == Role.READ and each.node.line > pause.node.line for each in activities)
        if not (is_retry or is_polled) and _holds_up(pause, sink.node, activities):
            return pause.node
    return None


def _busy_pause(function: Function) -> Node | None:
    """The pause of a handler that shows a spinner, asks and writes nothing, and takes the spinner away."""
    text = "\n".join(function.module.lines[function.line - 1 : function.end_line]).lower()
    if not ("true" in text or "dispatch" in text) or _PACING.search(text) or results_of(function):
        return None
    activities = activities_of(function)
    flag = next((e for e in activities if _raises_a_busy_flag(e.node) or _is_a_signal(e.node, function)), None)
    real = (each.node for each in activities if each.role in REAL and not _is_a_signal(each.node, function))
    if flag is None or any(each.kind == Kind.CALL and names(each) != names(flag.node) for each in real):
        return None
    shows_progress = any("progress" in words(last_name(part)) for each in activities for part in each.node.children[:1])
    for each in activities[activities.index(flag) :]:
        is_a_pause = each.role == Role.WAIT or last_name(each.node) == "setInterval"
        if is_a_pause and (shows_progress or (each.role == Role.WAIT and _length(each.node) >= _SHORTEST_MS)):
            return each.node
    return None


def _certainty(function: Function) -> int:
    """A timer may also pace a screen, unless a comment says that it stands for the work."""
    inside = (each.text for each in function.module.comments if function.line <= each.line <= function.end_line)
    is_admitted = any(confession_in(each) and not _PACING.search(each.lower()) for each in inside)
    return FAIL_IF_NEW if is_admitted else WARN_IF_NEW


def _is_a_signal(node: Node, function: Function) -> bool:
    """`dispatch({ type: "saveStart" })` hands over nothing to save."""
    is_bare = last_name(node) == "dispatch" and [len(each.children) for each in node.children[1:]] == [1]
    return is_bare and promises_a_write(function)


def _length(pause: Node) -> float:
    """In milliseconds. A small number is taken for seconds, except by `setTimeout`."""
    lengths = (each for part in pause.children[1:] for each in part.walk((Kind.LAMBDA,)) if each.kind == Kind.NUMBER)
    most = max((float(each.text) for each in lengths if _DECIMAL.fullmatch(each.text)), default=0)
    return most * 1000 if most < _LONGEST_SECONDS and last_name(pause) != "setTimeout" else most


def _holds_up(pause: Activity, node: Node, activities: Sequence[Activity]) -> bool:
    call = pause.node
    if not _is_a_timer(call):
        length = call.children[-1]
        return length.text != "0" and any(each.kind == Kind.NUMBER for each in length.walk())
    is_short = last_name(call) == "setTimeout" and _length(call) < _SHORTEST_MS
    # A timer also hides a message or moves a game on. One that stands for work comes with a busy flag.
    is_busy = any(_raises_a_busy_flag(each.node) for each in activities if each.node.line <= call.line)
    return is_busy and not is_short and node.line <= call.end_line


def _is_a_timer(pause: Node) -> bool:
    return any(each.kind == Kind.LAMBDA for each in pause.children)


def _raises_a_busy_flag(node: Node) -> bool:
    """`setAnalyzing(true)`, `isLoading = true`"""
    said = words(" ".join(names(node.children[0]))) if node.children[1:] else ()
    is_work = _WAITING.isdisjoint(word.removesuffix("ing") + end for word in said for end in ("", "e"))
    return is_work and any(word.endswith(("ing", "busy")) for word in said) and node.children[-1].text == "true"
