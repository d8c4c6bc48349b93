"""A reply, a toast or a result says that something was sent, saved or deleted, on a path that wrote nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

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
    names,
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
    checks_of_fakes,
    fake,
    is_meant_to_pretend,
    is_shipped,
    promises_a_write,
    title_of,
)
from denominator.shapes.confident_stub._names import verb
from denominator.shapes.confident_stub._replies import DONE, follows_work
from denominator.shapes.confident_stub._scanning import PAUSE_CUES, lines_matching
from denominator.shapes.confident_stub._unmade import CHANGING_METHODS, unmade_changes
from denominator.shapes.confident_stub._verdicts import admits_failure, says_success
from denominator.shapes.confident_stub.faked_parts import FAKED_PARTS

NO_EFFECT = detector.rule(
    "success-without-effect",
    summary="A reply, toast or result says that something was sent, saved or deleted, on a path that wrote nothing.",
    why="Whoever is told believes it. Reading, validating, a busy flag and navigation make it look like work.",
    remedy="Do the work before reporting it. If it has to wait, report that it is not available.",
    languages=LANGUAGES,
)

_EVENTS = vocabulary("click press tap action confirm handler execute")
_CUES = ("paid", "success", " started", " complete", "201", "204", "nocontent", "no_content")
# The other words of `DONE`, by their last five letters
_PARTICIPLE = regex(rf"ed(?: in| out|(?<={'|'.join(sorted(word[-5:] for word in DONE if word.endswith('ed')))}))")
_SENT = regex(r"sent(?<!present)(?!inel|ence)")
# `success`, `isSaved = true`, `status(201)`, `NoContent()`
_SAYS_SO = regex(r"(?i)success|(?:ed|sent|paid)\b.*\btrue\b|[(=: ]20[14]\b|no_?content|(?:status\W*|\.)created\b")
_QUOTED = regex(r"""["'`]([^"'`]+)""")
_CODE = regex(r"""["'`(=:]|\w\.\w|2""")
_PROSE = ("#", "//", "*", '"""')
# "We will be in touch" follows the news, and takes nothing from it.
_FOLLOW_UP = regex(r"(?i)\b(?:we|our team|you)(?:'ll| will)\b.*")
_DONE_STATUSES = {"201": "201 Created", "created": "201 Created", "204": "204 No Content", "content": "204 No Content"}
_FORM_READERS = vocabulary("formData is_valid validate_on_submit")
# "Nothing was saved", "already sent", "will be deleted", "Last updated"
_NO_CLAIM = regex(
    r"(?i)\b(?:not|no|nothing|never|already|will|would|be|being|to be|if|when|once|fail\w*|error|cannot|last|invalid|"
    r"must|should|please (?:enter|select|fill)|are you|locally|demo|soon|due to)\b|n't|\?"
)
_IN_OTHER_WORDS = regex(
    r"(?i)\b(?:signed|logged) (?:in|out|up)\b|\b(?:export|download|sync|backup|upload) (?:started|complete)"
)
_MESSAGES = vocabulary("success message msg detail status title description text result toast notice")
# `http.StatusCreated`, `StatusCode::NO_CONTENT`, `NoContent()`
_STATUS_NAME = regex(
    r"(?i:(?:http\w*|status(?:codes?)?|ResponseEntity|\w*Results)\.\w*(?:created|no_?content))|NoContent"
)
_NODES_IN_A_REPLY = 60
_SHORTEST_PRETENCE_MS = 500
_LONGEST_CLAIM = 160
_LONGEST_LINE = 300
_WORKING = frozenset({Role.WORK, Role.STATE})


def _find(module: Module) -> Iterator[Fake]:
    if is_shipped(module):
        yield from _empty_claims(module)
        yield from unmade_changes(module)


def _empty_claims(module: Module) -> Iterator[Fake]:
    cued = sorted({*lines_with(module, _CUES), *lines_matching(module, _PARTICIPLE), *lines_matching(module, _SENT)})
    lines = (line for line in cued if _may_claim(module.lines[line - 1][:_LONGEST_LINE]))
    for function in functions_of(module, lines):
        owner = next(each for each in function.outwards() if not is_inline(each))
        promises = owner.callable and (promises_a_write(owner) or _takes_a_form(owner))
        if not (promises or (owner.callable and _handles_an_event(owner))) or follows_work(owner):
            continue
        if _plainly_works(function, owner):
            continue
        for sink in sinks_of(function):
            if (claim := _claim(sink, function, promises)) and (found := _judged(sink, claim, function, owner)):
                yield found


def _plainly_works(function: Function, owner: Function) -> bool:
    """Whether it does some work, with no pause or case that could leave one path idle. That spares tracing it."""
    if any(each.kind == Kind.CASE for each in function.nodes):
        return False
    works = (each.role in _WORKING for part in owner.body.children for each in activities_of(owner, [part]))
    return not any(cue in owner.module.lowered_text for cue in (*PAUSE_CUES, "wait(")) and any(works)


def _may_claim(line: str) -> bool:
    if line.lstrip().startswith(_PROSE) or not _CODE.search(line):
        return False
    quoted = (_FOLLOW_UP.sub("", each) for each in _QUOTED.findall(line))
    return bool(_SAYS_SO.search(line)) or any(map(_claims_a_write, quoted))


EMPTY_CLAIMS = Analysis(Fake, _find)


@detector.on_run(NO_EFFECT, reads=[EMPTY_CLAIMS])
def judge_claims_of_success(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, NO_EFFECT, EMPTY_CLAIMS, yields_to=[FAKED_PARTS])


def _judged(sink: Sink, claim: str, function: Function, owner: Function) -> Fake | None:
    activities = activities_on_path(sink.node, function)
    waits = _is_waited_for(sink.node, activities)
    # After a pause and the good news, `refresh()` and `onDone()` are handed nothing to save.
    on_path = {each.role for each in activities if not (waits and _is_afterthought(each.node, sink.node))}
    if Role.WORK in on_path or (Role.STATE in on_path and not waits) or is_meant_to_pretend(sink.node, function):
        return None
    # With no pause, or beside a change of state, a flag may only move the screen on, as in a quiz.
    is_flag = sink.destination == Destination.STORED and not _is_message_state(sink.node)
    if is_flag and (not waits or any(each.role == Role.STATE and each.node is not sink.node for each in activities)):
        return None
    is_only_logged = sink.destination == Destination.LOGGED and not waits
    if is_only_logged and not (promises_a_write(owner) and (Role.READ not in on_path or _names_the_deed(claim, owner))):
        return None
    if not waits and _describes(sink, claim, owner, on_path):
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


def _names_the_deed(claim: str, function: Function) -> bool:
    """Whether `delete_user` says "deleted"."""
    deeds = {word[:3] for word in words(function.name)[:2]}
    return any(word[:3] in deeds for word in DONE.intersection(words(claim)))


def _describes(sink: Sink, claim: str, owner: Function, roles: set[str]) -> bool:
    """Whether it tells how things stand, or gives a changed copy to a caller who will keep it."""
    # A token that the client drops leaves a server nothing to do.
    if "out" in words(claim) and sink.destination != Destination.SHOWN:
        return True
    if owner.route:
        return owner.route.startswith("GET") and Role.READ in roles
    copied = (each.children[0].text for each in sink.value.children if each.kind == Kind.SPREAD)
    return (
        sink.destination == Destination.RETURNED
        and not roles - {Role.CLOCK}
        and any(name in owner.parameters for name in copied)
    )


def _is_waited_for(node: Node, on_path: Sequence[Activity]) -> bool:
    """Whether a node follows a pause or lies in its callback. A timer that later hides a message delays nothing."""
    pauses = (each.node for each in on_path if each.role == Role.WAIT and each.node.line <= node.line)
    return any(_delays(each, node) for each in pauses)


def _delays(pause: Node, node: Node) -> bool:
    if all(part.kind != Kind.LAMBDA for part in pause.children):
        return True
    length = pause.children[-1]
    is_an_animation = (
        length.kind == Kind.NUMBER and length.text.isdecimal() and int(length.text) < _SHORTEST_PRETENCE_MS
    )
    return node.line <= pause.end_line and not is_an_animation


def _is_afterthought(node: Node, claim: Node) -> bool:
    return node.kind == Kind.CALL and node.line > claim.end_line and len(node.children) == 1


def _takes_a_result(function: Function) -> bool:
    return any(name not in ("e", "event", "evt", "values", "data", "request") for name in function.parameters)


def _handles_an_event(function: Function) -> bool:
    said = words(function.name) or ("",)
    marks = function.definition.decorators if function.definition else ()
    is_command = "command" in map(last_name, marks) or (said[0] == "run" and function.holder.kind == Kind.KEYWORD)
    is_served = bool(function.route or function.channel)
    return is_served or is_command or said[0] in ("on", "handle") or said[-1] in _EVENTS | {"command"}


def _takes_a_form(function: Function) -> bool:
    """Whether it is a view that is routed elsewhere, and reads a submitted form."""
    return function.parameters[:1] == ("request",) and not _FORM_READERS.isdisjoint(function.uses)


def _claim(sink: Sink, function: Function, promises: bool) -> str:
    """How a value says that something was done, as words for a message."""
    if sink.destination == Destination.PASSED or sink.node.text == ELEMENT or admits_failure(sink.node):
        return ""
    if sink.destination == Destination.STORED and not _is_message_state(sink.node):
        return _raised_flag(sink) if promises else ""
    literals = origins_of(sink.value, function).literals
    if any(each.text == ELEMENT for each in literals):
        return ""
    texts = [_FOLLOW_UP.sub("", each) for literal in literals for each in _texts(literal)]
    if any(
        _NO_CLAIM.search(each) for each in texts[:3] if not DONE.isdisjoint(words(each)) or "already" in each.lower()
    ):
        return ""
    if said := next(filter(_claims_a_write, texts), ""):
        return f'"{said}"'
    for key, value in (field for literal in [*literals, sink.value] for field in fields_of(literal)):
        if value.text == "true" and value.kind == Kind.BOOLEAN and key.lower().removeprefix("is") in DONE:
            return f"`{key}`"
    is_toast = sink.destination == Destination.SHOWN and "success" in words(last_name(sink.node))
    is_answer = sink.destination in (Destination.SENT, Destination.RETURNED) and _serves_requests(function)
    says_so = is_toast or (is_answer and any(each.kind == Kind.MAP and says_success(each) for each in literals))
    if not promises or any(map(_NO_CLAIM.search, texts)):
        return ""
    return "success" if says_so else _done_status(sink, function)


def _serves_requests(function: Function) -> bool:
    return bool(function.route or function.channel) or _takes_a_form(function) or "formData" in function.parameters


def _done_status(sink: Sink, function: Function) -> str:
    """An HTTP status that says that a write was made. To a POST, "No Content" says only that it was heard."""
    if sink.destination not in (Destination.SENT, Destination.RETURNED) or sink.node.kind == Kind.YIELD:
        return ""
    for each in islice(sink.node.walk((Kind.LAMBDA,)), _NODES_IN_A_REPLY):
        is_number = each.kind == Kind.NUMBER and bool(function.route)
        is_named = each.kind in (Kind.MEMBER, Kind.NAME) and _STATUS_NAME.fullmatch(".".join(names(each)))
        status = _DONE_STATUSES.get((words(each.text) or ("",))[-1], "") if is_number or is_named else ""
        if "Created" in status or (status and _is_to_change(function)):
            return status
    return ""


def _is_to_change(function: Function) -> bool:
    said = words(function.name) or ("",)
    return function.route[:3] in CHANGING_METHODS or verb(said) in ("delete", "update", "remove", "revoke")


def _raised_flag(sink: Sink) -> str:
    """`setSent(true)`, `showSuccess = true`, `status = "success"`"""
    name, value = _state_of(sink.node), sink.value
    is_raised = value.kind == Kind.BOOLEAN and value.text == "true" and not (DONE | {"success"}).isdisjoint(words(name))
    is_status = value.kind == Kind.STRING and value.text in DONE | {"success"} and "status" in words(name)
    return "success" if is_raised or is_status else ""


def _state_of(node: Node) -> str:
    """The name that an assignment or a setter sets. A holder's `value` is the holder's."""
    return next((name for name in reversed(names(node.children[0])) if name != "value"), "")


def _is_message_state(node: Node) -> bool:
    """Whether it sets a text for the user to read, as `setMessage("Profile saved")` does."""
    is_sentence = any(" " in text for text in _texts(node.children[-1]))
    return is_sentence and not _MESSAGES.isdisjoint(words(_state_of(node)))


def _texts(literal: Node) -> Iterator[str]:
    """The texts that a value shows, in order. The keys of a record are none."""
    if literal.kind == Kind.STRING:
        yield literal.text
    elif literal.kind == Kind.TEMPLATE:
        yield "".join(each.text if each.kind == Kind.STRING else "…" for each in literal.children)
    elif literal.kind == Kind.LIST and len(literal.children) == 1:
        yield from _texts(literal.children[0])
    elif literal.kind == Kind.CALL and literal.children[0].kind == Kind.MEMBER and len(literal.children) == 1:
        yield from _texts(literal.children[0].children[0])
    elif literal.kind in (Kind.MAP, Kind.CALL):
        for key, value in fields_of(literal):
            if not _MESSAGES.isdisjoint(words(key)) or (key == "content" and value.kind == Kind.LIST):
                yield from (
                    text for each in (value.children[1:] if value.kind == Kind.IF else [value]) for text in _texts(each)
                )
        for each in literal.children[1:] if literal.kind == Kind.CALL else ():
            yield from _texts(each) if each.kind != Kind.KEYWORD else ()


def _claims_a_write(text: str) -> bool:
    """`created_at` and `updatedBy` are names, and claim nothing."""
    said = words(text) if " " in text or "uccess" in text else words(text)[-1:]
    is_worded = bool(_IN_OTHER_WORDS.search(text)) or not DONE.isdisjoint(said)
    return len(text) <= _LONGEST_CLAIM and is_worded and not _NO_CLAIM.search(text)
