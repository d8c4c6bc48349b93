"""The work failed, and the caller or the user is told that it succeeded."""

from __future__ import annotations

import bisect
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
    regex,
    results_of,
    role_of,
    unwrapped,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._failures import (
    FUNCTIONS,
    is_excused,
    is_in_a_loop,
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
    owner_of,
    title_of,
)
from denominator.shapes.confident_stub._names import CHECKS, DELIVERIES, is_action, verb
from denominator.shapes.confident_stub._verdicts import admits_failure, is_bare_success, replies_success, says_success

HIDDEN_FAILURE = detector.rule(
    "failure-as-success",
    summary="The work failed, and the caller or the user is told that it succeeded.",
    why="The error is caught or dropped, so nothing crashes and nobody tries again.",
    remedy="Pass the failure on: raise it, return it or show it. Report success only where the work was done.",
    languages=LANGUAGES,
)

_CUES = ("catch", "except", "err", "fail", "suppress(", "try?", "_ = ", ".ok", "recover", "getor", "unwrap_or")
_HANDLES = regex(
    r"[cC]atch|\bexcept\b|\bif\b|\bguard\b|Err\(|[fF]ailure|suppress\(|try\?|\b_ = |\.ok\(\)|recover|getOr|unwrap_or|"
    r"exceptionally|onError"
)
_GOOD_CUES = ("success", "true", "ok", "return nil", "nocontent", "no_content", "20", "toast", "saved", "sent")
# `success: true`, `toast.success(…)`, `return nil`, `Ok(())`, `status(204)`
_GOOD_LINE = regex(
    r"(?i)success(?!\W{1,5}false)|\bok\b(?![(,]|\s*[{:]=?)|StatusOK|"
    r"\bok\((?:\(\)|true|json|new|\))|no_?content|\b20[0124]\b|"
    r"return nil\s*$|(?:return\W+|^\s*|[>{] |(?:valid|verified|allowed|authorized|passed|safe|healthy|ok)\W+)true|"
    r"[\"'`].*\b(?:saved|sent)\b"
)
# `toast.success(…)`, `success: true`
_SUCCESS_LINE = regex(r"(?i)\.success\(|success\W{1,5}true")
_MOST_LINES_APART = 15
# Errors which say that there was nothing to do, or that the user called it off.
_HARMLESS = regex(
    r"(?i)not_?found|nosuch|exist|duplicate|already|conflict|integrity|cancel|abort|interrupt|import|lookup|keyerror|"
    r"ratelimit|empty|timeout|stop|eof|exit"
)
# Whoever calls these is to hear of success whatever happened, or loses nothing by a failure.
_FORGIVING = vocabulary(
    "webhook webhooks hook callback ack logout signout forgot cleanup clean close shutdown teardown dispose stop "
    "cancel track telemetry analytics metrics metric beacon log audit cache heartbeat ping health try maybe safe "
    "quietly optional warm prefetch clear kill"
)
_ACCESS = vocabulary(
    "auth authenticate authenticated authorize authorized authorise permission permissions permitted access signature "
    "token password credentials licence license certificate captcha admin owner role checksum integrity"
)
_VERDICTS = vocabulary("valid verified allowed authorized passed safe healthy")
_CAVEATS = vocabulary("error errors err warning warnings fallback degraded partial skipped reason note")
# "Saved, but the mail could not be sent"
_CAVEAT = regex(r"(?i)\b(?:but|not|no|fail\w*|error|unable|unavailable|already|locally|if|skip\w*|may)\b|n't")
_WRITES = DELIVERIES | vocabulary("create update insert write store remove put post patch commit exec execute archive")
_NO_WRITES = CHECKS | vocabulary("fetch build convert render connect generate translate process")


def _find(module: Module) -> Iterator[Fake]:
    for function in functions_of(module, _suspect_lines(module) if is_shipped(module) else ()):
        if not _FORGIVING.isdisjoint(_title_words(function)):
            continue
        for path in error_paths_of(function):
            found = _takes_any_failure(path) and (_fails_open(path) or _answers_success(path) or _goes_on(path))
            if found and not is_meant_to_pretend(path.node, function):
                yield found
        yield from _ignored_verdicts(function)


HIDDEN_FAILURES = Analysis(Fake, _find)


@detector.on_run(HIDDEN_FAILURE, reads=[HIDDEN_FAILURES])
def judge_hidden_failures(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, HIDDEN_FAILURE, HIDDEN_FAILURES)


def _suspect_lines(module: Module) -> list[int]:
    """The lines that handle a failure shortly before one that reports success, and the plainest of those reports."""
    good = lines_with(module, _GOOD_CUES, _GOOD_LINE)
    handling = lines_with(module, _CUES, _HANDLES) if good else []
    near = [line for line in handling if bisect.bisect_left(good, line) < bisect.bisect(good, line + _MOST_LINES_APART)]
    return near + [line for line in good if _SUCCESS_LINE.search(module.lines[line - 1])]


def _title_words(function: Function) -> tuple[str, ...]:
    owner = owner_of(function)
    return (*words(owner.name), *words(owner.route))


def _takes_any_failure(path: ErrorPath) -> bool:
    """Whether it is not chosen for one expected cause, such as a file that is already gone."""
    chooser = path.node.children[0] if path.node.children else ABSENT
    if path.node.kind == Kind.CASE:
        parts = [each for each in chooser.children[1:] if each.kind != Kind.NAME or each.text[:1].isupper()]
        return path.node.children[1] is ABSENT and not any(len(list(each.walk())) > 2 for each in parts)
    if path.node.kind == Kind.IF:
        is_nested = any(each.kind == Kind.CATCH for each in path.host.ancestors(path.node))
        return chooser.text != "and" and not is_nested and not any(map(_HARMLESS.search, names_in(chooser)))
    if path.node.kind in (Kind.CATCH, Kind.WITH):
        return path.is_broad or not any(map(_HARMLESS.search, names_in(chooser)))
    return True


def _fails_open(path: ErrorPath) -> Fake | None:
    """A check that says yes when it could not be made."""
    owner = owner_of(path.host)
    said = words(owner.name) or ("",)
    is_question = said[0] in ("is", "has", "can", "check") and not (_ACCESS | _VERDICTS).isdisjoint(said)
    is_check = verb(said) in CHECKS - {"check"} or is_question
    if owner is not path.host or not is_check or not {"expired", "revoked", "needs", "missing"}.isdisjoint(said):
        return None
    answers = [each for each in _answers(path) if _says_yes(each, owner)]
    if not (answers and path.is_broad and is_swallowed(path)) or is_excused(path) or not _calls(path.tried):
        return None
    # Where all else says no, the error is the very thing that is tested for.
    if all(each in answers or each.text == "false" for each in results_of(owner)):
        return None
    is_sure = not _ACCESS.isdisjoint(said) and answers[0].kind != Kind.NULL
    message = f"{title_of(owner)} passes whatever it is given when its check fails"
    return fake(path.node, path.host, FAIL_IF_NEW if is_sure else WARN_IF_NEW, message)


def _says_yes(value: Node, function: Function) -> bool:
    if value.kind == Kind.LIST and value.text == "tuple":
        return _says_yes(value.children[0], function) and value.children[0].kind != Kind.NULL and _is_plain(value)
    if value.kind == Kind.CALL and last_name(value) == "Ok" and len(value.children) == 2:
        return value.children[1].text == "true" or is_bare_success(value)
    is_granted = any(each.text == "true" and _VERDICTS & set(words(key)) for key, each in fields_of(value))
    is_true = value.kind == Kind.BOOLEAN and value.text == "true"
    return is_true or _is_no_error(value, function) or (is_granted and _is_plain(value))


def _answers_success(path: ErrorPath) -> Fake | None:
    """The error path itself says that all went well."""
    statements = path.body.children if path.body.kind == Kind.BLOCK else []
    report = next((each for each in statements if _reports_success(each, path.function)), None)
    is_bare = report is None and any(_is_bare(each, path) for each in _answers(path))
    if not (report or is_bare) or any(each.kind in (Kind.IF, Kind.SWITCH, Kind.THROW) for each in statements):
        return None
    if work_in(path.function, [path.body]) or any(map(admits_failure, statements)) or not _is_the_work(path):
        return None
    if is_excused(path) or (is_bare and not _keeps_the_promise(path)):
        return None
    certainty = FAIL_IF_NEW if path.is_broad and not is_bare else WARN_IF_NEW
    message = f"{title_of(path.host)} reports success when {_attempt_of(path)} fails"
    return fake(report or path.node, path.host, certainty, message)


def _goes_on(path: ErrorPath) -> Fake | None:
    """The failure is logged or dropped, and the report of success follows all the same."""
    node, host = path.node, path.host
    if path.leaves or is_in_a_loop(path):
        return None
    if node.kind in (Kind.CALL, Kind.BINARY, Kind.LAMBDA) and path.body is not ABSENT:
        # A promise that nobody waits for is work in the background.
        if not is_statement(node, host) or host.above(node).kind != Kind.AWAIT:
            return None
    elif path.is_value:
        return None
    later = path.afterwards
    report = next((each for each in later if _reports_success(each, host)), None)
    ending = [each.children[0] for each in later[-1:] if each.kind == Kind.RETURN]
    is_bare = report is None and any(_is_bare(each, path) for each in ending)
    if not (report or is_bare) or not is_swallowed(path) or is_excused(path):
        return None
    between = later[: later.index(report)] if report else later
    is_looked_at = any(part.kind in (Kind.IF, Kind.SWITCH, Kind.TRY) for each in between for part in each.walk())
    if is_looked_at or work_in(host, between) or not _is_the_work(path) or (is_bare and not _keeps_the_promise(path)):
        return None
    message = f"{title_of(host)} drops the failure of {_attempt_of(path)}, and goes on to report success"
    is_sure = not is_bare and path.is_broad and _is_named_for(path, [*_title_words(host), *_said_by(report)])
    found = fake(node, host, FAIL_IF_NEW if is_sure else WARN_IF_NEW, message)
    return found._replace(end_line=max(found.end_line, (report or later[-1]).end_line))


def _ignored_verdicts(function: Function) -> Iterator[Fake]:
    """A helper answers that it failed, and its caller reports success without looking."""
    for node in function.nodes:
        if node.kind != Kind.CALL or len(names(node)) > 2 or not is_statement(node, function) or not _is_a_write(node):
            continue
        helper = function.helper(node.children[0])
        if helper is None or not helper.callable or not any(map(_answers_failure, error_paths_of(helper))):
            continue
        found = _goes_on(ErrorPath(node, ABSENT, function, node, is_broad=False))
        if found and not is_meant_to_pretend(node, function):
            yield found


def _answers_failure(path: ErrorPath) -> bool:
    verdicts = [value for each in path.results for key, value in fields_of(each) if key.lower() in ("success", "ok")]
    return path.function is path.host and any(each.text == "false" for each in [*path.results, *verdicts])


def _answers(path: ErrorPath) -> list[Node]:
    """What the function around it returns by this path."""
    if path.function is path.host and not path.is_value:
        return path.results
    holders = (each for each in path.host.ancestors(path.node) if each.kind not in (Kind.AWAIT, Kind.TRY, Kind.SWITCH))
    return path.results if next(holders, ABSENT).kind == Kind.RETURN else []


def _reports_success(statement: Node, function: Function) -> bool:
    """Whether it says so in as many words: a record with a verdict, a 2xx reply, a toast."""
    value = unwrapped(statement.children[0] if statement.kind == Kind.RETURN else statement)
    if value.kind not in (Kind.CALL, Kind.MAP, Kind.LIST) or admits_failure(statement) or not _is_plain(value):
        return False
    role = role_of(value, function) if value.kind == Kind.CALL else ""
    if role == Role.NOTICE:
        return "success" in words(last_name(value)) or any(map(says_success, value.children[1:]))
    if role == Role.REPLY:
        return replies_success(value)
    is_bare = is_bare_success(value) or (value.kind == Kind.LIST and value.children[:1] and not _said_by(value))
    return statement.kind == Kind.RETURN and not is_bare and role != Role.LOG and says_success(value)


def _is_plain(report: Node) -> bool:
    """Whether a report has no caveat, and carries nothing of the error."""
    for each in report.walk(FUNCTIONS):
        if each.kind in (Kind.PAIR, Kind.KEYWORD):
            key, value = words(each.text or each.children[0].text), each.children[-1]
            if value.text == "false" or (not _CAVEATS.isdisjoint(key) and value.kind != Kind.NULL):
                return False
        elif (each.kind == Kind.NAME and each.text in ("e", "err", "error", "exc", "ex")) or (
            each.kind == Kind.STRING and " " in each.text and _CAVEAT.search(each.text)
        ):
            return False
    return True


def _is_bare(value: Node, path: ErrorPath) -> bool:
    """`true`, `Ok(())` or a nil error, from a function that promises some work."""
    said = words(path.host.name) or ("",)
    if not (is_action(said) and verb(said) in _WRITES):
        return False
    is_true = value.kind == Kind.BOOLEAN and value.text == "true"
    return is_true or is_bare_success(value) or _is_no_error(value, path.host)


def _is_no_error(value: Node, function: Function) -> bool:
    known = function.definition
    returns_error = function.idioms.returns_errors and known is not None and "error" in names_in(known.returns)
    return returns_error and value.kind == Kind.NULL


def _is_the_work(path: ErrorPath) -> bool:
    """Whether what failed is a write, and nothing was written before it, to which it would be an extra."""
    tried = work_in(path.host, path.tried)
    if not any(_is_a_write(each) for each in [*tried, *_calls(path.tried)]):
        return False
    earlier = [each for each in work_in(path.host, path.before) if each not in tried]
    return not any(each.kind != Kind.CALL or _is_a_write(each) or _is_for_effect(each, path) for each in earlier)


def _is_for_effect(call: Node, path: ErrorPath) -> bool:
    return is_statement(call, path.host) and words(last_name(call))[:1] != ("set",)


def _is_a_write(node: Node) -> bool:
    if node.kind != Kind.CALL or any(not _FORGIVING.isdisjoint(words(name)) for name in names(node)):
        return False
    said = words(last_name(node)) or ("",)
    has_method = any(
        key == "method" and value.text != "GET" for each in node.children for key, value in fields_of(each)
    )
    is_remote = len(names(node)) > 1 and names(node)[0].lower().endswith("api") and said[0] not in ("get", "list")
    return has_method or is_remote or verb(said) in _WRITES or (is_action(said) and verb(said) not in _NO_WRITES)


def _keeps_the_promise(path: ErrorPath) -> bool:
    """Whether the failed call is the deed that the function is named for, or a plain write."""
    return _is_named_for(path, words(path.host.name)) or verb(words(path.host.name)) in DELIVERIES - {"delete"}


def _is_named_for(path: ErrorPath, said: Sequence[str]) -> bool:
    stems = {word[:4] for word in said}
    calls = (each for each in _calls(path.tried) if _is_a_write(each))
    deeds = (word for each in calls for word in words(last_name(each)) if len(word) > 3)
    return any(word[:4] in stems for word in deeds)


def _said_by(report: Node | None) -> list[str]:
    return [word for text in texts_in(report or ABSENT) for word in words(text)]


def _calls(nodes: Sequence[Node]) -> list[Node]:
    return [each for node in nodes for each in node.walk(FUNCTIONS) if each.kind == Kind.CALL]


def _attempt_of(path: ErrorPath) -> str:
    writes = filter(_is_a_write, [*_calls(path.tried), *work_in(path.host, path.tried)])
    return ".".join(filter(None, names(next(writes))[-2:]))
