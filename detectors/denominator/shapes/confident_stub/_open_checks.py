"""Checks and deliveries that say yes when they could not be made."""

from __future__ import annotations

from denominator.api import (
    ABSENT,
    ErrorPath,
    Function,
    Kind,
    Node,
    fields_of,
    last_name,
    names,
    regex,
    results_of,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub._answers import answers_of, is_no_error, plain_statements, unless_excused
from denominator.shapes.confident_stub._deeds import FORGIVING, calls_in
from denominator.shapes.confident_stub._failures import is_excused, is_policy, is_swallowed, work_in
from denominator.shapes.confident_stub._fakes import (
    FAIL_IF_NEW,
    WARN_IF_NEW,
    Fake,
    fake,
    is_meant_to_pretend,
    owner_of,
    title_of,
)
from denominator.shapes.confident_stub._names import CHECKS, DELIVERIES, verb
from denominator.shapes.confident_stub._successes import is_plain, reports_success
from denominator.shapes.confident_stub._traces import ADDING
from denominator.shapes.confident_stub._verdicts import is_bare_success

_ACCESS = vocabulary(
    "auth authenticate authenticated authorize authorized authorise permission permissions permitted access signature "
    "token password credentials licence license certificate captcha admin owner role checksum integrity"
)
_VERDICTS = vocabulary("valid verified allowed authorized passed safe healthy")
_CHECKERS = vocabulary("validate verify check audit lint doctor")
_FAULTS = vocabulary("errors issues violations problems findings failures")
_PARSING = regex(r"(?i)parse|unmarshal|(?:json|yaml|toml\w*)\.\w*(?:load|from_)")


def fails_open(path: ErrorPath) -> Fake | None:
    """A check that says yes when it could not be made."""
    owner = owner_of(path.host)
    said = words(owner.name) or ("",)
    is_question = said[0] in ("is", "has", "can", "check") and not (_ACCESS | _VERDICTS).isdisjoint(said)
    is_check = verb(said) in CHECKS - {"check"} or is_question
    is_check = is_check and FORGIVING.isdisjoint(said)
    if owner is not path.host or not {"expired", "revoked", "needs", "missing"}.isdisjoint(said):
        return None
    # A record with a verdict says what it is, whatever the function is called.
    answers = [each for each in answers_of(path) if (is_check and _says_yes(each, owner)) or _grants(each)]
    if not (answers and path.is_broad and is_swallowed(path)) or not calls_in(path.tried):
        return None
    # Where all else says no, the error is the very thing that is tested for.
    if all(each in answers or each.text == "false" for each in results_of(owner)):
        return None
    is_sure = not _ACCESS.isdisjoint(said) and answers[0].kind != Kind.NULL
    message = f"{title_of(owner)} passes whatever it is given when its check fails"
    return unless_excused(path, fake(path.node, path.host, FAIL_IF_NEW if is_sure else WARN_IF_NEW, message), path.node)


def skips_the_check(path: ErrorPath) -> Fake | None:
    """A check lists the faults that it finds, and finds none in what it cannot parse."""
    host, said = path.host, words(path.host.name)
    parses = any(_PARSING.search(".".join(names(each))) for each in calls_in(path.tried))
    if not parses or _CHECKERS.isdisjoint(said) or not FORGIVING.isdisjoint(said) or is_excused(path):
        return None
    statements = path.body.children if path.body.kind == Kind.BLOCK else [path.body]
    is_silent = all(each.kind in (Kind.JUMP, Kind.RETURN, Kind.ABSENT) for each in statements)
    is_clean = all(each.kind == Kind.LIST and not each.children for each in path.results)
    skipped = [path.node, path.attempt, *(path._replace(body=ABSENT).afterwards if path.leaves else ())]
    lists = words(" ".join(name for each in calls_in(skipped) if last_name(each) in ADDING for name in names(each)))
    if not (is_silent and is_clean) or _FAULTS.isdisjoint(lists):
        return None
    return fake(path.node, host, WARN_IF_NEW, f"{title_of(host)} finds no fault in what it cannot parse")


def does_without(path: ErrorPath) -> Fake | None:
    """It lacks the means to do its job, and answers as it does when the job is done."""
    host, statements = path.host, plain_statements(path)
    said, answers = words(host.name) or ("",), path.results
    is_true = any(each.text == "true" or _grants(each) for each in answers)
    if not statements or not (is_true or any(reports_success(each, host) for each in statements[-1:])):
        return None
    is_a_check = verb(said) in CHECKS - {"check"} or any(map(_grants, answers))
    is_forgiven = not is_a_check and not FORGIVING.isdisjoint(said)
    if not (is_a_check or verb(said) in DELIVERIES) or is_forgiven or work_in(host, [path.body]):
        return None
    # A remark at a check that can be left unset says that this is a mode, and no accident.
    is_a_mode = is_a_check and any(-2 < each.line - path.node.line < 2 for each in host.module.comments)
    if is_a_mode or is_policy(path) or is_meant_to_pretend(statements[-1], host):
        return None
    return fake(path.node, host, WARN_IF_NEW, f"{title_of(host)} reports success when it lacks the means to try")


def _says_yes(value: Node, function: Function) -> bool:
    if value.kind == Kind.LIST and value.text == "tuple" and value.children:
        return _says_yes(value.children[0], function) and value.children[0].kind != Kind.NULL and is_plain(value)
    if value.kind == Kind.CALL and last_name(value) == "Ok" and len(value.children) == 2:
        return value.children[1].text == "true" or is_bare_success(value)
    return (value.kind == Kind.BOOLEAN and value.text == "true") or is_no_error(value, function)


def _grants(record: Node) -> bool:
    """`{ valid: true }`, `Gate(passed=True)`, `{"status": "healthy"}`"""
    flags = [word for key, each in fields_of(record) if each.text == "true" for word in words(key)]
    states = [each.text.lower() for key, each in fields_of(record) if key == "status"]
    return not _VERDICTS.isdisjoint([*flags, *states]) and is_plain(record)
