"""The work failed, and the caller or the user is told that it succeeded."""

from __future__ import annotations

from collections.abc import Iterator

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
    fields_of,
    functions_of,
    is_statement,
    last_name,
    lines_with,
    names,
    results_of,
    role_of,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._answers import (
    answers_of,
    ends_in_no_error,
    is_no_error,
    plain_statements,
    unless_excused,
)
from denominator.shapes.confident_stub._callees import with_quiet_callee
from denominator.shapes.confident_stub._deeds import (
    FORGIVING,
    WRITES,
    calls_in,
    is_a_write,
    is_named_for,
    is_on_the_side,
    other_work,
    stores_in,
    title_words,
    writes_in,
)
from denominator.shapes.confident_stub._failures import (
    FUNCTIONS,
    absences_in,
    failures_in,
    is_excused,
    is_in_a_loop,
    is_policy,
    is_swallowed,
    texts_in,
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
    title_of,
)
from denominator.shapes.confident_stub._fixed_verdicts import fixed_verdicts
from denominator.shapes.confident_stub._lost_errors import loses_a_write
from denominator.shapes.confident_stub._lost_reads import loses_a_read, unread_errors
from denominator.shapes.confident_stub._names import DELIVERIES, GETTERS, is_action, is_question, verb
from denominator.shapes.confident_stub._open_checks import does_without, fails_open, skips_the_check
from denominator.shapes.confident_stub._results import result_of, unchecked_requests, unread_calls
from denominator.shapes.confident_stub._successes import (
    is_empty_reply,
    is_for_a_user,
    marks_as_done,
    reports_success,
    said_by,
)
from denominator.shapes.confident_stub._traces import is_heeded, traces_of, variables_in
from denominator.shapes.confident_stub._triggers import may_hide_a_failure
from denominator.shapes.confident_stub._verdicts import admits_failure, is_bare_success

HIDDEN_FAILURE = detector.rule(
    "failure-as-success",
    summary="The work failed, and the caller or the user is told that it succeeded or found nothing.",
    why="The error is caught or dropped, so nothing crashes and nobody tries again.",
    remedy="Pass the failure on: raise it, return it or show it. Report success only where the work was done.",
    languages=LANGUAGES,
)

_CUES = (
    *vocabulary("succe true ok nil content 20 toast alert message notif status catch except print echo fetch supabase"),
    "try?",
    "_ =",
    "_ :=",
    "unwrap_or",
    *"✅✓✔🎉",
)
# A user is told that these worked whatever happened, and for a good reason.
_DISCREET = vocabulary("logout signout forgot recover")
# These are deeds in their own right where a function gives its verdict on them.
_UNHEEDED = FORGIVING - vocabulary("stop cancel kill clear")


def _find(module: Module) -> Iterator[Fake]:
    for function in functions_of(module, lines_with(module, _CUES) if is_shipped(module) else ()):
        for path in failures_in(function):
            found = (
                fails_open(path)
                or _answers_success(path)
                or _answers_nothing(path)
                or _goes_on(path)
                or _unflagged(path)
                or loses_a_write(path)
                or loses_a_read(path)
                or skips_the_check(path)
            )
            if found and not is_meant_to_pretend(path.node, function):
                yield found
        yield from filter(None, map(does_without, absences_in(function)))
        yield from _unchecked_results(function)
        yield from _undecoded(function)
        yield from unchecked_requests(function)
        yield from unread_errors(function)
        yield from fixed_verdicts(function)


HIDDEN_FAILURES = Analysis(Fake, _find, eager=False)


@detector.on_run(HIDDEN_FAILURE, only_if=may_hide_a_failure, reads_changed=[HIDDEN_FAILURES])
def judge_hidden_failures(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, HIDDEN_FAILURE, HIDDEN_FAILURES, borne_out=with_quiet_callee)


def _answers_success(path: ErrorPath) -> Fake | None:
    """The error path itself says that all went well."""
    statements = plain_statements(path)
    report = next((each for each in statements if reports_success(each, path.function)), None)
    if report is None:
        report = next((each for each in answers_of(path) if statements and _is_bare(each, path)), None)
        if report is None or not _keeps_the_promise(path):
            return None
    is_shown = path.is_broad and is_for_a_user(report, path.function)
    work = work_in(path.function, [path.body])
    deeds = [each for each in work if is_a_write(each) or path.function.above(each).kind == Kind.AWAIT]
    # It may do the work in another way.
    if any(each.kind == Kind.CALL and (not is_shown or each in deeds) for each in work):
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
    return unless_excused(path, fake(report, path.host, FAIL_IF_NEW if is_sure else WARN_IF_NEW, message), report)


def _answers_nothing(path: ErrorPath) -> Fake | None:
    """A route, or a reply with a verdict, passes a failed read off as a read that found nothing."""
    statements = plain_statements(path)
    reply = next((each for each in statements if is_empty_reply(each, path.function)), None)
    if reply is None or not path.is_broad or path.attempt.text == "or" or not calls_in(path.tried):
        return None
    # To call the empty result a fallback does not tell the client.
    if work_in(path.function, [path.body]) or is_policy(path):
        return None
    message = f"{title_of(path.host)} answers a failure with an empty result, as if there were nothing"
    return fake(path.node, path.host, WARN_IF_NEW, message)


def _unflagged(path: ErrorPath) -> Fake | None:
    """An agent's tool words its error as ordinary content. Only `isError` tells the caller that the call failed."""
    for answer in answers_of(path) if path.node.kind == Kind.CATCH else ():
        fields = dict(fields_of(answer))
        is_content = "content" in fields and fields["content"].kind == Kind.LIST and "text" in texts_in(answer)
        if is_content and not any("error" in words(key) for key in fields):
            message = f"{title_of(path.host)} hands back its error as an ordinary result, without `isError`"
            return fake(answer, path.host, WARN_IF_NEW, message)
    return None


def _is_forgiven(path: ErrorPath, report: Node) -> bool:
    return not (_DISCREET if is_for_a_user(report, path.host) else _UNHEEDED).isdisjoint(title_words(path.host))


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
    is_a_verdict = node.kind == Kind.IF and path.body is ABSENT
    if report is None or _knows(report, path, variables_in([path.attempt]) if is_a_verdict else traces_of(path)):
        return None
    if is_a_verdict and not is_named_for(calls_in(path.tried), _promised(host, report)):
        return None
    is_the_work = is_a_verdict or _is_the_work(path, report)
    if not is_the_work and not (stores_in(path) and _is_outright(report, host)):
        return None
    message = f"{title_of(host)} drops the failure of {_attempt_of(path)}, and goes on to report success"
    is_sure = is_the_work and not is_a_verdict and path.is_broad and _is_outright(report, host)
    is_sure = is_sure and is_named_for(writes_in(path), _promised(host, report)) and not _is_conditional(path, report)
    return unless_excused(path, fake(node, host, FAIL_IF_NEW if is_sure else WARN_IF_NEW, message), report)


def _is_conditional(path: ErrorPath, report: Node) -> bool:
    """A step that is not always taken is seldom the whole of what is reported."""
    return any(each.kind == Kind.IF and each.end_line < report.line for each in path.host.ancestors(path.node))


def _knows(report: Node, path: ErrorPath, traces: set[str]) -> bool:
    """Whether a report, or a refusal before it, depends on what came of the attempt."""
    if not traces.isdisjoint(variables_in([report])):
        return True
    return is_heeded(path, _between(path, report), lambda node: node.kind == Kind.RETURN or admits_failure(node))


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
    report = _report_after(whole._replace(attempt=path.attempt)) or _report_after(whole)
    if (
        report is None
        or not (_is_the_work(whole, report) or stores_in(path))
        or _knows(report, whole, traces_of(whole))
    ):
        return None
    if not reports_success(report, host) and not stores_in(path):
        return None
    message = f"{title_of(host)} skips each failure of {_attempt_of(path)}, and reports success even if all fail"
    return None if is_excused(path) else fake(path.node, host, WARN_IF_NEW, message)


def _later(path: ErrorPath) -> list[Node]:
    """What runs after it, `finally` included."""
    holder = path.host.above(path.node)
    final = holder.children[-1].children if path.node.kind == Kind.CATCH and not path.leaves else ()
    return [*final, *path.afterwards]


def _report_after(path: ErrorPath, *, may_refuse: bool = True) -> Node | None:
    """The statement that reports the work as done, whatever came of the attempt."""
    host, later = path.host, _later(path)
    report = next((each for each in later if reports_success(each, host)), None)
    if report is None and later and later[-1].kind == Kind.RETURN and _is_bare(later[-1].children[0], path):
        report = later[-1] if _keeps_the_promise(path) else None
    if report is None or _is_forgiven(path, report):
        return None
    return None if may_refuse and any(map(_may_refuse, _between(path, report))) else report


def _between(path: ErrorPath, report: Node) -> list[Node]:
    later = _later(path)
    return later[: later.index(report)] if report in later else []


def _is_the_work(path: ErrorPath, report: Node, *, is_an_oversight: bool = False) -> bool:
    """Whether what failed is the deed that is reported. A failure that is dropped on purpose is often of an extra."""
    host, promised = path.host, _promised(path.host, report)
    is_named = reports_success(report, host) and is_named_for(calls_in(path.tried), promised)
    is_its_job = is_for_a_user(report, host) or (work_in(host, path.tried) and not _is_conditional(path, report))
    is_an_extra = all(map(is_on_the_side, calls_in(path.tried)))
    is_the_deed = writes_in(path) or is_an_oversight or (is_named and is_its_job and not is_an_extra)
    if not is_the_deed or verb(title_words(host) or ("",)) in GETTERS:
        return False
    earlier, later = other_work(path, path.before), other_work(path, _between(path, report))
    if not is_named:
        return not earlier and not later
    rivals = [each for each in (*later, *(() if is_an_oversight else earlier)) if is_a_write(each)]
    return not rivals


def _may_refuse(statement: Node) -> bool:
    """Whether it may find out in some other way that the work was not done."""
    return any(each.kind in (Kind.RETURN, Kind.THROW, Kind.TRY) for each in statement.walk(FUNCTIONS))


def _is_outright(report: Node, function: Function) -> bool:
    """Whether it is a reply or a notice, and not a log line or a bare `true`."""
    is_logged = report.kind == Kind.CALL and role_of(report, function) == Role.LOG
    return reports_success(report, function) and not is_logged and not marks_as_done(report)


def _promised(function: Function, report: Node) -> list[str]:
    return [*title_words(function), *said_by(report)]


def _unchecked_results(function: Function) -> Iterator[Fake]:
    """A call tells of its failure only by its result, or not at all, and success is reported without a look."""
    for statement, call in unread_calls(function) if _may_report(function) else ():
        path, known = ErrorPath(statement, ABSENT, function, call), result_of(call, function)
        is_an_extra = is_on_the_side(call) and not is_named_for([call], title_words(function))
        if known is None or is_an_extra or (known.callee and not work_in(function, [call])):
            continue
        # No later refusal can know of a write whose result is unread.
        is_lost = bool(writes_in(path)) and (known.is_sure or is_named_for([call], title_words(function)))
        if (report := _report_after(path, may_refuse=not is_lost)) is None:
            continue
        if not (known.callee or writes_in(path) or is_named_for(calls_in([call]), said_by(report))):
            continue
        is_the_work = _is_the_work(path, report, is_an_oversight=True) and _report_after(path) is not None
        if not (is_the_work or (is_lost and not _is_conditional(path, report))) or is_meant_to_pretend(call, function):
            continue
        message = f"{title_of(function)} reports success whatever came of {_attempt_of(path)}{known.clause}"
        # Honest code often leaves out such a check where the worst failures are raised anyway.
        is_sure = known.never_raises and is_the_work and _is_outright(report, function)
        is_sure = is_sure and is_named_for(writes_in(path), said_by(report) or title_words(function))
        found = fake(statement, function, FAIL_IF_NEW if is_sure else WARN_IF_NEW, message)
        if kept := unless_excused(path, found._replace(imported=known.callee), report):
            yield kept


def _may_report(function: Function) -> bool:
    """Asked once, where each of its calls would otherwise be followed to the function's end."""
    statements = (each for block in function.nodes if block.kind == Kind.BLOCK for each in block.children)
    return (
        is_action(words(function.name) or ("",))
        or _gives_a_verdict(function)
        or any(reports_success(each, function) for each in statements)
    )


def _undecoded(function: Function) -> Iterator[Fake]:
    """A function that can return an error drops that of decoding, and hands on what was not filled in."""
    for statement, call in unread_calls(function) if function.idioms.returns_errors else ():
        path = ErrorPath(statement, ABSENT, function, call)
        if statement is call and last_name(call) == "Unmarshal" and not is_excused(path):
            ends = (each.children[0] for each in path.afterwards[-1:] if each.kind == Kind.RETURN)
            if any(ends_in_no_error(each, function) for each in ends):
                message = f"{title_of(function)} drops the failure of {_attempt_of(path)}, and returns no error"
                yield fake(statement, function, WARN_IF_NEW, message)


def _is_bare(value: Node, path: ErrorPath) -> bool:
    """`true`, `Ok(())` or a nil error, from a function that promises some work."""
    said = words(path.host.name) or ("",)
    if not ((is_action(said) and verb(said) in WRITES) or _gives_a_verdict(path.host)):
        return False
    is_true = value.kind == Kind.BOOLEAN and value.text == "true"
    return is_true or is_bare_success(value) or is_no_error(value, path.host)


def _keeps_the_promise(path: ErrorPath) -> bool:
    """Whether the failed call is the deed that the function is named for, or a plain write."""
    said = words(path.host.name)
    is_plain = verb(said) in DELIVERIES - {"delete"} or _gives_a_verdict(path.host)
    return is_named_for(writes_in(path), said) or (is_plain and bool(writes_in(path)))


def _gives_a_verdict(function: Function) -> bool:
    """Whether it answers `true` or `false` for how its deed went, and not to a question."""
    said = words(function.name) or ("is",)
    is_asked = is_question(said) or verb(said) in GETTERS or said[-1] in ("available", "installed", "running")
    return not is_asked and {each.text for each in results_of(function)} == {"true", "false"}


def _attempt_of(path: ErrorPath) -> str:
    calls = [*writes_in(path), *calls_in(path.tried)]
    return ".".join(filter(None, names(calls[0])[-2:])) if calls else "its work"
