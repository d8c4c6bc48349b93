"""A reply, a toast or a result says that something was sent, saved or deleted, on a path that wrote nothing."""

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
    Role,
    Run,
    Sink,
    activities_of,
    activities_on_path,
    fields_of,
    functions_of,
    is_inline,
    last_name,
    lines_with,
    origins_of,
    regex,
    sinks_of,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._fakes import (
    FAIL,
    WARN_IF_NEW,
    Fake,
    fake,
    fake_checks,
    is_meant_to_pretend,
    is_shipped,
    promises_a_write,
    title_of,
)
from denominator.shapes.confident_stub._verdicts import admits_failure, says_success
from denominator.shapes.confident_stub.faked_parts import FAKED_PARTS

NO_EFFECT = detector.rule(
    "success-without-effect",
    summary="A reply, toast or result says that something was sent, saved or deleted, on a path that wrote nothing.",
    why="Whoever is told believes it. Reading, validating, a busy flag and navigation make it look like work.",
    remedy="Do the work before reporting it. If it has to wait, report that it is not available.",
    languages=LANGUAGES,
)

_DONE = vocabulary(
    "sent saved deleted created updated submitted uploaded published deployed processed recorded stored queued booked "
    "scheduled cancelled canceled removed added registered subscribed unsubscribed paid charged refunded transferred "
    "imported exported synced placed posted archived restored approved rejected applied changed claimed invited "
    "assigned installed restarted revoked persisted delivered triggered executed renamed"
)
_EVENTS = vocabulary("click press tap action confirm handler execute")
_AFTERWARDS = vocabulary("success succeeded complete completed done finish finished result response settled error")
_CUES = (*_DONE, "success", "signed in", "logged in", "logged out")
_SAYS_SO = regex(r"(?i)[\"'`]|success|\btrue\b")
# "Nothing was saved", "already sent", "will be deleted", "Last updated"
_NO_CLAIM = regex(
    r"(?i)\b(?:not|no|nothing|never|already|will|would|be|being|to be|if|when|once|fail\w*|error|cannot|last|invalid|"
    r"must|should|please (?:enter|select|fill)|are you|locally|demo|soon)\b|n't|\?"
)
_SESSION = regex(r"(?i)\b(?:signed|logged) (?:in|out|up)\b")
_MESSAGES = vocabulary("success message msg detail status title description text result toast notice")
_LONGEST_CLAIM = 160
_WORKING = frozenset({Role.WORK, Role.STATE})


def _find(module: Module) -> Iterator[Fake]:
    for function in functions_of(module, lines_with(module, _CUES, _SAYS_SO) if is_shipped(module) else ()):
        owner = next(each for each in function.outwards() if not is_inline(each))
        if not owner.callable or _follows_work(owner):
            continue
        promises = promises_a_write(owner)
        if not (promises or _handles_an_event(owner)):
            continue
        for sink in sinks_of(function):
            if (claim := _claim(sink, function, promises)) and (found := _judged(sink, claim, function, owner)):
                yield found


EMPTY_CLAIMS = Analysis(Fake, _find)


@detector.on_run(NO_EFFECT, reads=[EMPTY_CLAIMS])
def judge_claims_of_success(run: Run) -> Iterator[Check]:
    return fake_checks(run, NO_EFFECT, EMPTY_CLAIMS, yields_to=[FAKED_PARTS])


def _judged(sink: Sink, claim: str, function: Function, owner: Function) -> Fake | None:
    activities = activities_on_path(sink.node, function)
    waits = _is_waited_for(sink.node, activities)
    # After a pause and the good news, `refresh()` and `onDone()` are handed nothing to save.
    on_path = {each.role for each in activities if not (waits and _is_afterthought(each.node, sink.node))}
    if Role.WORK in on_path or (Role.STATE in on_path and not waits) or is_meant_to_pretend(sink.node, function):
        return None
    is_only_logged = sink.destination == Destination.LOGGED and not waits
    if is_only_logged and (Role.READ in on_path or not promises_a_write(owner)):
        return None
    is_a_case = any(each.kind == Kind.CASE for each in function.ancestors(sink.node))
    # Beside a path that does the work, this one more likely found nothing to do.
    if not (waits or is_a_case) and any(each.role in _WORKING for each in activities_of(owner)):
        return None
    # A component that did the work itself may call this with the result.
    may_be_told = sink.destination == Destination.SHOWN and not waits and _takes_a_result(owner)
    instead = "only waits" if waits else "writes nothing"
    message = f"{title_of(function)} reports {claim}, and {instead}"
    is_doubtful = is_only_logged or may_be_told or (is_a_case and not waits)
    return fake(sink.node, function, WARN_IF_NEW if is_doubtful else FAIL, message)


def _is_waited_for(node: Node, on_path: Sequence[Activity]) -> bool:
    """Whether a node follows a pause or lies in its callback. A timer that later hides a message delays nothing."""
    pauses = (each.node for each in on_path if each.role == Role.WAIT and each.node.line <= node.line)
    return any(node.line <= each.end_line or all(part.kind != Kind.LAMBDA for part in each.children) for each in pauses)


def _is_afterthought(node: Node, claim: Node) -> bool:
    return node.kind == Kind.CALL and node.line > claim.end_line and len(node.children) == 1


def _takes_a_result(function: Function) -> bool:
    return any(name not in ("e", "event", "evt", "values", "data") for name in function.parameters)


def _follows_work(function: Function) -> bool:
    """Whether its name, or the one that it is passed under, says that it runs once something is done."""
    said = words(function.name)
    if said[:1] in (("on",), ("handle",), ("after",), ("did",)) and not (_AFTERWARDS | _DONE).isdisjoint(said):
        return True
    if not function.name or function.parent is None:
        return False
    passed_as = (
        words(holder.text)
        for each in function.parent.mentioning(function.name)
        for node in each.uses.get(function.name, ())
        if (holder := each.above(node)).kind == Kind.KEYWORD
    )
    return any(not (_AFTERWARDS | _DONE).isdisjoint(each) for each in passed_as)


def _handles_an_event(function: Function) -> bool:
    said = words(function.name) or ("",)
    return bool(function.route) or said[0] in ("on", "handle") or said[-1] in _EVENTS | {"command"}


def _claim(sink: Sink, function: Function, promises: bool) -> str:
    """How a value says that something was done, as words for a message."""
    if sink.destination == Destination.PASSED or sink.node.text == ELEMENT or admits_failure(sink.node):
        return ""
    if sink.destination == Destination.STORED and not _is_message_state(sink.node):
        return ""
    literals = origins_of(sink.value, function).literals
    if any(each.text == ELEMENT for each in literals):
        return ""
    texts = [each for literal in literals for each in _texts(literal)]
    if any(
        _NO_CLAIM.search(each) for each in texts[:3] if not _DONE.isdisjoint(words(each)) or "already" in each.lower()
    ):
        return ""
    if said := next(filter(_claims_a_write, texts), ""):
        return f'"{said}"'
    for key, value in (field for literal in literals for field in fields_of(literal)):
        if value.text == "true" and value.kind == Kind.BOOLEAN and key.lower() in _DONE:
            return f"`{key}`"
    is_toast = sink.destination == Destination.SHOWN and "success" in words(last_name(sink.node))
    is_answer = sink.destination in (Destination.SENT, Destination.RETURNED) and bool(function.route)
    says_so = is_toast or (is_answer and any(each.kind == Kind.MAP and says_success(each) for each in literals))
    return "success" if promises and says_so and not any(map(_NO_CLAIM.search, texts)) else ""


def _is_message_state(node: Node) -> bool:
    """Whether it sets a text for the user to read, as `setMessage("Profile saved")` does."""
    is_sentence = any(" " in text for text in _texts(node.children[-1]))
    return is_sentence and not _MESSAGES.isdisjoint(words(last_name(node.children[0])))


def _texts(literal: Node) -> Iterator[str]:
    """The texts that a value shows, in order. The keys of a record are none."""
    if literal.kind == Kind.STRING:
        yield literal.text
    elif literal.kind == Kind.TEMPLATE:
        yield "".join(each.text if each.kind == Kind.STRING else "…" for each in literal.children)
    elif literal.kind == Kind.CALL and literal.children[0].kind == Kind.MEMBER and len(literal.children) == 1:
        yield from _texts(literal.children[0].children[0])
    elif literal.kind in (Kind.MAP, Kind.CALL):
        for key, value in fields_of(literal):
            if not _MESSAGES.isdisjoint(words(key)):
                yield from (
                    text for each in (value.children[1:] if value.kind == Kind.IF else [value]) for text in _texts(each)
                )
        for each in literal.children[1:] if literal.kind == Kind.CALL else ():
            yield from _texts(each) if each.kind != Kind.KEYWORD else ()


def _claims_a_write(text: str) -> bool:
    said = words(text)
    is_session = _SESSION.search(text)
    return (
        len(text) <= _LONGEST_CLAIM and (bool(is_session) or not _DONE.isdisjoint(said)) and not _NO_CLAIM.search(text)
    )
