"""More cases of success without effect: a change to a copy that nothing saves, and a claim in any words."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import (
    ABSENT,
    ELEMENT,
    Activity,
    Analysis,
    Check,
    ErrorPath,
    Function,
    Kind,
    Module,
    Node,
    Role,
    Run,
    activities_of,
    fields_of,
    functions_of,
    is_inline,
    last_name,
    lines_with,
    names,
    regex,
    role_of,
    state_set_by,
    unwrapped,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._deeds import FORGIVING, title_words
from denominator.shapes.confident_stub._failures import texts_in, work_in
from denominator.shapes.confident_stub._fakes import (
    FAIL_IF_NEW,
    WARN_IF_NEW,
    Fake,
    checks_of_fakes,
    fake,
    is_meant_to_pretend,
    is_shipped,
    promises_a_write,
    title_of,
)
from denominator.shapes.confident_stub._names import CHECKS, MAKERS, is_action, verb
from denominator.shapes.confident_stub._replies import follows_work
from denominator.shapes.confident_stub._successes import reports_success
from denominator.shapes.confident_stub._triggers import may_hide_a_failure
from denominator.shapes.confident_stub._verdicts import admits_failure, strings
from denominator.shapes.confident_stub.faked_parts import FAKED_PARTS
from denominator.shapes.confident_stub.no_effect import EMPTY_CLAIMS, NO_EFFECT

_CUES = (*vocabulary("success toast status initiated .post( .put( .patch( await"), *"✅✓✔")
_CHANGING_ROUTES = ("POS", "PUT", "PAT", "DEL")
# These keep track of the records that they hand out, and may save them when the request ends.
_SESSIONS = vocabulary("db session context em uow")
_STARTING = vocabulary("on handle handler toggle start restart launch trigger")
_OUTCOMES = vocabulary("started queued scheduled triggered completed executed sent success")
_KEPT = regex(
    r"(?i)\b(?:saved|deleted|created|submitted|approved|rejected|sent|published|scheduled|cancell?ed|updated)\b"
)
_DONE = regex(r"(?i)\b\w{3,}ed\b|success")


def _find(module: Module) -> Iterator[Fake]:
    for function in functions_of(module, lines_with(module, _CUES) if is_shipped(module) else ()):
        if function.body.children and not is_inline(function):
            found = _unsaved(function) or _unstarted(function) or _idle(function)
            if found and not follows_work(function) and not is_meant_to_pretend(function.body, function):
                yield found


LOST_CHANGES = Analysis(Fake, _find, eager=False)


@detector.on_run(NO_EFFECT, only_if=may_hide_a_failure, reads_changed=[LOST_CHANGES])
def judge_lost_changes(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, NO_EFFECT, LOST_CHANGES, yields_to=[FAKED_PARTS, EMPTY_CLAIMS])


def _unsaved(function: Function) -> Fake | None:
    """A route waits for a record, changes it, and answers without waiting for anything more."""
    statements = function.body.children if function.route[:3] in (*_CHANGING_ROUTES, "*") else ()
    changes = [each for each in statements if each.kind == Kind.ASSIGN and each.children[0].kind == Kind.MEMBER]
    record = names(changes[0].children[0])[0] if changes else ""
    given = [each.value for each in function.assignments.get(record, ())] if record else []
    if len(given) != 1 or given[0].kind != Kind.AWAIT or (call := unwrapped(given[0])).kind != Kind.CALL:
        return None
    holders = [word for name in names(call)[:-1] for word in words(name)]
    if role_of(call, function) != Role.READ or not holders or not _SESSIONS.isdisjoint(holders):
        return None
    if names(call)[0] in function.parameters:
        return None
    later = [each for each in ErrorPath(changes[0], ABSENT, function, ABSENT).afterwards if each not in changes]
    if work_in(function, later) or any(e.kind == Kind.AWAIT and e.line >= changes[0].line for e in function.nodes):
        return None
    message = f"{title_of(function)} changes `{record}` and answers, and nothing saves the change"
    return fake(changes[0], function, WARN_IF_NEW, message)


def _unstarted(function: Function) -> Fake | None:
    """A route only looks something up, and answers that its deed was done or begun."""
    last = function.body.children[-1]
    if function.route[:3] not in _CHANGING_ROUTES or last.kind not in (Kind.RETURN, Kind.CALL) or admits_failure(last):
        return None
    deeds = {"star", "init", *(word[:4] for word in title_words(function))}
    texts = (value.text for each in last.walk() for _, value in fields_of(each) if value.kind == Kind.STRING)
    claim = next((text for text in texts if any(e.endswith("ed") and e[:4] in deeds for e in words(text))), "")
    # A getter may keep what it makes on its first call.
    own = (e for e in activities_of(function) if e.function is function or words(e.function.name)[:1] != ("get",))
    if (
        not claim
        or not promises_a_write(function)
        or any(e.role == Role.WORK or e.node.kind == Kind.ASSIGN for e in own)
    ):
        return None
    return fake(last, function, FAIL_IF_NEW, f'{title_of(function)} reports "{claim}", and writes nothing')


def _idle(function: Function) -> Fake | None:
    """It is asked to do something and says that it has, yet touches nothing but the screen."""
    claim = _claim_of(function) if _is_asked_to_act(function) else None
    activities = activities_of(function) if claim else []
    if claim is None or any(each.role in (Role.WORK, Role.READ) and _counts(each, claim) for each in activities):
        return None
    states = [state_set_by(each.node, each.function) for each in activities if each.role == Role.STATE]
    if not states:
        # A toast may follow what a link or a widget did by itself.
        roles = {each.role for each in activities}
        certainty = WARN_IF_NEW if Role.NOTICE in roles and Role.LOG not in roles else FAIL_IF_NEW
        return fake(claim, function, certainty, f"{title_of(function)} reports success, and does nothing")
    if not any(map(_KEPT.search, texts_in(claim))) or any(_may_be_stored(each, function) for each in states):
        return None
    message = f"{title_of(function)} reports a change, and makes it only to `{states[0]}` on the screen"
    return fake(claim, function, WARN_IF_NEW, message)


def _counts(activity: Activity, claim: Node) -> bool:
    """A look-up may be all that a reply promises. Taking an argument apart is none, nor is finding what to name."""
    if activity.role == Role.WORK:
        return True
    *holders, name = names(activity.node)
    is_shown = claim.kind == Kind.CALL and role_of(claim, activity.function) == Role.NOTICE
    is_of_an_argument = name == "get" and len(holders) == 1 and holders[0] in activity.function.parameters
    return not (name == "json" or is_of_an_argument or (is_shown and name == "find"))


def _is_asked_to_act(function: Function) -> bool:
    said = words(function.name) or ("",)
    marks = map(last_name, function.definition.decorators if function.definition else ())
    is_handler = function.route[:3] in _CHANGING_ROUTES or said[0] in _STARTING or "tool" in marks
    is_named = (is_action(said) and verb(said) not in MAKERS | CHECKS) or said[:2] == ("test", "connection")
    return (is_handler or is_named) and FORGIVING.isdisjoint(set(title_words(function)) - {"clear", "cache"})


def _claim_of(function: Function) -> Node | None:
    """The statement by which it says in a sentence that something was done, or gives the outcome of a job."""
    for statement in function.nodes:
        holder = function.above(statement)
        if statement.kind in (Kind.PAIR, Kind.KEYWORD) and _is_an_outcome(statement, holder):
            return statement
        is_always = holder is function.body or (holder.kind, function.above(holder).kind) == (Kind.BLOCK, Kind.TRY)
        if statement.kind not in (Kind.RETURN, Kind.CALL) or not is_always:
            continue
        is_worded = any(_DONE.search(each) for each in texts_in(statement) if " " in each)
        is_logged = statement.kind == Kind.CALL and role_of(statement, function) == Role.LOG
        if is_worded and not is_logged and reports_success(statement, function):
            return statement
    return None


def _is_an_outcome(field: Node, record: Node) -> bool:
    """`status: "queued"`. A changed copy is for its caller to keep."""
    is_a_status = (field.text or field.children[0].text) == "status" and strings(field.children[-1]) in _OUTCOMES
    return is_a_status and all(each.kind != Kind.SPREAD for each in record.children)


def _may_be_stored(state: str, function: Function) -> bool:
    """Whether a function that does work reads a component's state, or the state is handed on in a record."""
    home = function.declaring(state)
    if home is None:
        return True
    users = (each for each in home.mentioning(state) if each is not home and state in each.uses)
    holders = (home.above(each) for each in home.uses.get(state, ()))
    is_handed_on = any(each.kind in (Kind.PAIR, Kind.CALL) and each.text != ELEMENT for each in holders)
    return is_handed_on or any(work_in(each, [each.body]) for each in users)
