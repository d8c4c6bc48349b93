"""The work failed, and the caller or the user is told that it succeeded."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from denominator.api import (
    ABSENT,
    LANGUAGES,
    Analysis,
    Check,
    ErrorPath,
    Function,
    Kind,
    Module,
    Node,
    Role,
    Run,
    error_paths_of,
    fields_of,
    functions_of,
    is_statement,
    last_name,
    lines_with,
    names,
    names_in,
    results_of,
    role_of,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._callees import with_quiet_callee
from denominator.shapes.confident_stub._deeds import (
    FORGIVING,
    WRITES,
    calls_in,
    is_a_write,
    is_named_for,
    is_on_the_side,
    other_work,
    title_words,
    writes_in,
)
from denominator.shapes.confident_stub._failures import (
    FUNCTIONS,
    is_excused,
    is_in_a_loop,
    is_policy,
    is_swallowed,
    takes_any_failure,
    work_in,
)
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
from denominator.shapes.confident_stub._names import CHECKS, DELIVERIES, GETTERS, is_action, verb
from denominator.shapes.confident_stub._results import result_of, unread_calls
from denominator.shapes.confident_stub._successes import (
    is_empty_reply,
    is_for_a_user,
    is_plain,
    marks_as_done,
    reports_success,
    said_by,
)
from denominator.shapes.confident_stub._triggers import may_hide_a_failure
from denominator.shapes.confident_stub._verdicts import admits_failure, is_bare_success

HIDDEN_FAILURE = detector.rule(
    "failure-as-success",
    summary="The work failed, and the caller or the user is told that it succeeded.",
    why="The error is caught or dropped, so nothing crashes and nobody tries again.",
    remedy="Pass the failure on: raise it, return it or show it. Report success only where the work was done.",
    languages=LANGUAGES,
)

_CUES = (
    *vocabulary("succe true ok nil content 20 toast alert message notif status catch except print echo"),
    *"✅✓✔🎉",
)
# A user is told that these worked whatever happened, and for a good reason.
_DISCREET = vocabulary("logout signout forgot")
_ACCESS = vocabulary(
    "auth authenticate authenticated authorize authorized authorise permission permissions permitted access signature "
    "token password credentials licence license certificate captcha admin owner role checksum integrity"
)
_VERDICTS = vocabulary("valid verified allowed authorized passed safe healthy")


def _find(module: Module) -> Iterator[Fake]:
    for function in functions_of(module, lines_with(module, _CUES) if is_shipped(module) else ()):
        for path in filter(takes_any_failure, error_paths_of(function)):
            found = _fails_open(path) or _answers_success(path) or _answers_nothing(path) or _goes_on(path)
            if found and not is_meant_to_pretend(path.node, function):
                yield found
        yield from _unchecked_results(function)
        yield from _undecoded(function)


HIDDEN_FAILURES = Analysis(Fake, _find, eager=False)


@detector.on_run(HIDDEN_FAILURE, only_if=may_hide_a_failure, reads_changed=[HIDDEN_FAILURES])
def judge_hidden_failures(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, HIDDEN_FAILURE, HIDDEN_FAILURES, borne_out=with_quiet_callee)


def _fails_open(path: ErrorPath) -> Fake | None:
    """A check that says yes when it could not be made."""
    owner = owner_of(path.host)
    said = words(owner.name) or ("",)
    is_question = said[0] in ("is", "has", "can", "check") and not (_ACCESS | _VERDICTS).isdisjoint(said)
    is_check = verb(said) in CHECKS - {"check"} or is_question
    is_check = is_check and FORGIVING.isdisjoint(said)
    if owner is not path.host or not {"expired", "revoked", "needs", "missing"}.isdisjoint(said):
        return None
    # A record with a verdict says what it is, whatever the function is called.
    answers = [each for each in _answers(path) if (is_check and _says_yes(each, owner)) or _grants(each)]
    if not (answers and path.is_broad and is_swallowed(path)) or not calls_in(path.tried):
        return None
    # Where all else says no, the error is the very thing that is tested for.
    if all(each in answers or each.text == "false" for each in results_of(owner)):
        return None
    is_sure = not _ACCESS.isdisjoint(said) and answers[0].kind != Kind.NULL
    message = f"{title_of(owner)} passes whatever it is given when its check fails"
    return _unless_excused(
        path, fake(path.node, path.host, FAIL_IF_NEW if is_sure else WARN_IF_NEW, message), path.node
    )


def _says_yes(value: Node, function: Function) -> bool:
    if value.kind == Kind.LIST and value.text == "tuple" and value.children:
        return _says_yes(value.children[0], function) and value.children[0].kind != Kind.NULL and is_plain(value)
    if value.kind == Kind.CALL and last_name(value) == "Ok" and len(value.children) == 2:
        return value.children[1].text == "true" or is_bare_success(value)
    return (value.kind == Kind.BOOLEAN and value.text == "true") or _is_no_error(value, function)


def _grants(record: Node) -> bool:
    """`{ valid: true }`, `Gate(passed=True)`, `{"status": "healthy"}`"""
    flags = [word for key, each in fields_of(record) if each.text == "true" for word in words(key)]
    states = [each.text.lower() for key, each in fields_of(record) if key == "status"]
    return not _VERDICTS.isdisjoint([*flags, *states]) and is_plain(record)


def _answers_success(path: ErrorPath) -> Fake | None:
    """The error path itself says that all went well."""
    statements = _plain_statements(path)
    report = next((each for each in statements if reports_success(each, path.function)), None)
    if report is None:
        report = next((each for each in _answers(path) if statements and _is_bare(each, path)), None)
        if report is None or not _keeps_the_promise(path):
            return None
    is_shown = path.is_broad and is_for_a_user(report, path.function)
    work = work_in(path.function, [path.body])
    # It may do the work in another way.
    if any(each.kind == Kind.CALL and (not is_shown or _is_for_the_deed(each, path.function)) for each in work):
        return None
    if _is_forgiven(path, report) or not (is_shown or _is_the_work(path, report)):
        return None
    is_outright = _is_outright(report, path.function)
    # Where only one kind of error is caught, a script that prints a tick has been trying to provoke it.
    if not path.is_broad and report.kind == Kind.CALL and not is_outright:
        return None
    is_promised = is_shown or path.host.route or is_named_for(writes_in(path), _promised(path.host, report))
    is_sure = path.is_broad and is_outright and is_promised and writes_in(path)
    message = f"{title_of(path.host)} reports success when {_attempt_of(path)} fails"
    return _unless_excused(path, fake(report, path.host, FAIL_IF_NEW if is_sure else WARN_IF_NEW, message), report)


def _is_for_the_deed(call: Node, function: Function) -> bool:
    return is_a_write(call) or function.above(call).kind == Kind.AWAIT


def _answers_nothing(path: ErrorPath) -> Fake | None:
    """A route, or a reply with a verdict, passes a failed read off as a read that found nothing."""
    statements = _plain_statements(path)
    reply = next((each for each in statements if is_empty_reply(each, path.function)), None)
    if reply is None or not path.is_broad or path.attempt.text == "or" or not calls_in(path.tried):
        return None
    if work_in(path.function, [path.body]) or _is_forgiven(path, reply):
        return None
    message = f"{title_of(path.host)} answers a failure with an empty result, as if there were nothing"
    return _unless_excused(path, fake(path.node, path.host, WARN_IF_NEW, message), reply)


def _plain_statements(path: ErrorPath) -> Sequence[Node]:
    """Those of a path that neither chooses nor admits the failure."""
    statements = path.body.children if path.body.kind == Kind.BLOCK else []
    is_plain_path = not any(
        each.kind in (Kind.IF, Kind.SWITCH, Kind.TRY) or admits_failure(each) for each in statements
    )
    return statements if is_plain_path else []


def _is_forgiven(path: ErrorPath, report: Node) -> bool:
    return not (_DISCREET if is_for_a_user(report, path.host) else FORGIVING).isdisjoint(title_words(path.host))


def _goes_on(path: ErrorPath) -> Fake | None:
    """The failure is logged or dropped, and the report of success follows all the same."""
    node, host = path.node, path.host
    if is_in_a_loop(path):
        return _skips_items(path)
    if path.leaves:
        return None
    if node.kind in (Kind.CALL, Kind.BINARY, Kind.LAMBDA) and path.body is not ABSENT:
        # A promise that nobody waits for is work in the background.
        if not is_statement(node, host) or host.above(node).kind != Kind.AWAIT:
            return None
    elif path.is_value:
        return None
    report = _report_after(path) if is_swallowed(path) else None
    if report is None or not _is_the_work(path, report):
        return None
    learnt = {name for name, given in host.assignments.items() if any(_is_within(e.statement, path) for e in given)}
    if not learnt.isdisjoint(names_in(*_between(path, report), report)):
        return None
    message = f"{title_of(host)} drops the failure of {_attempt_of(path)}, and goes on to report success"
    is_sure = path.is_broad and _is_outright(report, host) and is_named_for(writes_in(path), _promised(host, report))
    return _unless_excused(path, fake(node, host, FAIL_IF_NEW if is_sure else WARN_IF_NEW, message), report)


def _skips_items(path: ErrorPath) -> Fake | None:
    """A loop passes over each write that fails, and the report after it knows nothing of how many did."""
    host = path.host
    loop = next(each for each in host.ancestors(path.node) if each.kind == Kind.LOOP)
    statements = path.body.children if path.body.kind == Kind.BLOCK else []
    kept = [each for each in statements if each.text != "continue"]
    if loop.text != "for" or path.is_value or not path.is_broad or any(each.kind == Kind.RETURN for each in kept):
        return None
    if not writes_in(path) or not is_swallowed(path._replace(body=Node(Kind.BLOCK, "", 0, 0, kept))):
        return None
    whole = ErrorPath(loop, ABSENT, host, loop)
    report = _report_after(whole._replace(attempt=path.attempt))
    if report is None or not reports_success(report, host) or not _is_the_work(whole, report):
        return None
    assigned = (each.children[0] for each in loop.walk() if each.kind in (Kind.ASSIGN, Kind.DECLARE))
    added_to = (each.children[0] for each in calls_in([loop]) if last_name(each) in ("append", "push", "add", "Add"))
    if not {names(each)[0] for each in (*assigned, *added_to)}.isdisjoint(names_in(*whole.afterwards)):
        return None
    message = f"{title_of(host)} skips each failure of {_attempt_of(path)}, and reports success even if all fail"
    return None if is_policy(path) else fake(path.node, host, WARN_IF_NEW, message)


def _later(path: ErrorPath) -> list[Node]:
    """What runs after it, `finally` included."""
    holder = path.host.above(path.node)
    final = holder.children[-1].children if path.node.kind == Kind.CATCH and not path.leaves else ()
    return [*final, *path.afterwards]


def _report_after(path: ErrorPath) -> Node | None:
    """The statement that reports the work as done, whatever came of the attempt."""
    host, later = path.host, _later(path)
    report = next((each for each in later if reports_success(each, host)), None)
    if report is None and later and later[-1].kind == Kind.RETURN and _is_bare(later[-1].children[0], path):
        report = later[-1] if _keeps_the_promise(path) else None
    if report is None or _is_forgiven(path, report):
        return None
    return None if any(map(_may_refuse, _between(path, report))) else report


def _between(path: ErrorPath, report: Node) -> list[Node]:
    later = _later(path)
    return later[: later.index(report)] if report in later else []


def _is_the_work(path: ErrorPath, report: Node, *, is_an_oversight: bool = False) -> bool:
    """Whether what failed is the deed that is reported. A failure that is dropped on purpose is often of an extra."""
    host, promised = path.host, _promised(path.host, report)
    is_named = reports_success(report, host) and is_named_for(calls_in(path.tried), promised)
    is_the_deed = writes_in(path) or is_an_oversight or (is_named and is_for_a_user(report, host))
    if not is_the_deed or verb(title_words(host) or ("",)) in GETTERS:
        return False
    earlier, later = other_work(path, path.before), other_work(path, _between(path, report))
    if not is_named:
        return not earlier and not later
    rivals = [each for each in (*later, *(() if is_an_oversight else earlier)) if is_a_write(each)]
    return not rivals


def _is_within(statement: Node, path: ErrorPath) -> bool:
    return any(each.line <= statement.line <= each.end_line for each in path.tried)


def _may_refuse(statement: Node) -> bool:
    """Whether it may find out in some other way that the work was not done."""
    return any(each.kind in (Kind.RETURN, Kind.THROW, Kind.TRY) for each in statement.walk(FUNCTIONS))


def _is_outright(report: Node, function: Function) -> bool:
    """Whether it is a reply or a notice, and not a log line or a bare `true`."""
    is_logged = report.kind == Kind.CALL and role_of(report, function) == Role.LOG
    return reports_success(report, function) and not is_logged and not marks_as_done(report)


def _promised(function: Function, report: Node) -> list[str]:
    return [*title_words(function), *said_by(report)]


def _unless_excused(path: ErrorPath, found: Fake, report: Node) -> Fake | None:
    """A remark that the failure does not matter settles a doubt. It cannot make a false report true."""
    found = found._replace(end_line=max(found.end_line, report.end_line))
    if not is_excused(path):
        return found
    return found._replace(certainty=WARN_IF_NEW) if found.certainty == FAIL_IF_NEW else None


def _unchecked_results(function: Function) -> Iterator[Fake]:
    """A call tells of its failure only by its result, or not at all, and success is reported without a look."""
    for statement, call in unread_calls(function) if _may_report(function) else ():
        path, known = ErrorPath(statement, ABSENT, function, call), result_of(call, function)
        if known is None or is_on_the_side(call) or (known.callee and not work_in(function, [call])):
            continue
        if (report := _report_after(path)) is None:
            continue
        if not (known.callee or writes_in(path) or is_named_for(calls_in([call]), said_by(report))):
            continue
        if not _is_the_work(path, report, is_an_oversight=True) or is_meant_to_pretend(call, function):
            continue
        is_sure = known.is_sure and _is_outright(report, function) and not other_work(path, path.before)
        message = f"{title_of(function)} reports success whatever came of {_attempt_of(path)}{known.clause}"
        found = fake(statement, function, FAIL_IF_NEW if is_sure else WARN_IF_NEW, message)
        if kept := _unless_excused(path, found._replace(imported=known.callee), report):
            yield kept


def _may_report(function: Function) -> bool:
    """Asked once, where each of its calls would otherwise be followed to the function's end."""
    statements = (each for block in function.nodes if block.kind == Kind.BLOCK for each in block.children)
    return is_action(words(function.name) or ("",)) or any(reports_success(each, function) for each in statements)


def _undecoded(function: Function) -> Iterator[Fake]:
    """A function that can return an error drops that of decoding, and hands on what was not filled in."""
    for statement, call in unread_calls(function) if function.idioms.returns_errors else ():
        path = ErrorPath(statement, ABSENT, function, call)
        if statement is call and last_name(call) == "Unmarshal" and not is_excused(path):
            ends = (each.children[0] for each in path.afterwards[-1:] if each.kind == Kind.RETURN)
            if any(_is_no_error(each.children[-1] if each.kind == Kind.LIST else each, function) for each in ends):
                message = f"{title_of(function)} drops the failure of {_attempt_of(path)}, and returns no error"
                yield fake(statement, function, WARN_IF_NEW, message)


def _answers(path: ErrorPath) -> list[Node]:
    """What the function around it returns by this path."""
    if path.function is path.host and not path.is_value:
        return path.results
    holders = (each for each in path.host.ancestors(path.node) if each.kind not in (Kind.AWAIT, Kind.TRY, Kind.SWITCH))
    return path.results if next(holders, ABSENT).kind == Kind.RETURN else []


def _is_bare(value: Node, path: ErrorPath) -> bool:
    """`true`, `Ok(())` or a nil error, from a function that promises some work."""
    said = words(path.host.name) or ("",)
    if not (is_action(said) and verb(said) in WRITES):
        return False
    is_true = value.kind == Kind.BOOLEAN and value.text == "true"
    return is_true or is_bare_success(value) or _is_no_error(value, path.host)


def _is_no_error(value: Node, function: Function) -> bool:
    known = function.definition
    returns_error = function.idioms.returns_errors and known is not None and "error" in names_in(known.returns)
    return returns_error and value.kind == Kind.NULL


def _keeps_the_promise(path: ErrorPath) -> bool:
    """Whether the failed call is the deed that the function is named for, or a plain write."""
    said = words(path.host.name)
    return is_named_for(writes_in(path), said) or (verb(said) in DELIVERIES - {"delete"} and bool(writes_in(path)))


def _attempt_of(path: ErrorPath) -> str:
    calls = [*writes_in(path), *calls_in(path.tried)]
    return ".".join(filter(None, names(calls[0])[-2:])) if calls else "its work"
