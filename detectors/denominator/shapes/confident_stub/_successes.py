"""Statements that tell a caller or a user that the work was done."""

from __future__ import annotations

from denominator.api import (
    Function,
    Kind,
    Node,
    Role,
    fields_of,
    last_name,
    names_in,
    regex,
    role_of,
    unwrapped,
    vocabulary,
    words,
)
from denominator.shapes.confident_stub._failures import FUNCTIONS, texts_in
from denominator.shapes.confident_stub._verdicts import admits_failure, is_bare_success, replies_success, says_success

_CAVEATS = vocabulary("error errors err warning warnings fallback degraded partial skipped reason note failed failures")
# "Saved, but the mail could not be sent"
_CAVEAT = regex(r"(?i)\b(?:but|not|no|fail\w*|error|unable|unavailable|already|locally|if|skip\w*|may|will)\b|n't")
_DEEDS = (
    "saved|sent|deleted|removed|updated|created|added|uploaded|submitted|published|applied|archived|restored|stored|"
    "delivered|imported|exported|installed|deployed|written|approved|revoked|cancell?ed|synced|pushed|renamed|"
    "cleared|reset|triggered"
)
# "Order saved", "Backup completed successfully"
_DONE = regex(rf"(?i)\bsuccess|\b(?:{_DEEDS})\b")
# "✓ Wrote 3 files", "Deployed successfully"
_ANNOUNCED = regex(r"(?i)[✅✓✔🎉]|\bsuccessfully\b")
_BAD_CODE = regex(r"[345]\d\d")
_OUTCOMES = vocabulary("success succeeded successful submitted saved sent")
# "completed", `JobStatus.SUCCEEDED`
_FINISHED = vocabulary("complete completed succeeded success sent delivered synced published deployed paid")
_EMPTY_SUCCESSES = vocabulary("NoContent noContent StatusNoContent NO_CONTENT HTTP_204_NO_CONTENT")
_PRINTERS = vocabulary("print println echo secho")
_STATUSES = vocabulary("status state result message")


def reports_success(statement: Node, function: Function) -> bool:
    """Whether it says so in as many words: a record with a verdict, a 2xx reply, a toast, a tick, a screen's state."""
    value = unwrapped(statement.children[0] if statement.kind == Kind.RETURN else statement)
    if value.kind not in (Kind.CALL, Kind.MAP, Kind.LIST, Kind.ASSIGN) or admits_failure(statement):
        return False
    return _reports(value, statement.kind == Kind.RETURN, function) and is_plain(value)


def is_for_a_user(report: Node, function: Function) -> bool:
    """Whether a report is shown on a screen."""
    value = unwrapped(report)
    if value.kind == Kind.ASSIGN:
        return not marks_as_done(value)
    return value.kind == Kind.CALL and role_of(value, function) in (Role.NOTICE, Role.VIEW)


def is_empty_reply(statement: Node, function: Function) -> bool:
    """Whether a route answers with nothing but blanks, or any function does so under a verdict of success."""
    value = unwrapped(statement.children[0] if statement.kind == Kind.RETURN else statement)
    is_sent = value.kind == Kind.CALL and role_of(value, function) == Role.REPLY
    parts = list(value.walk(FUNCTIONS)) if is_sent or statement.kind == Kind.RETURN else []
    is_refused = any(each.kind == Kind.NUMBER and _BAD_CODE.fullmatch(each.text) for each in parts)
    is_served = function.route or is_sent or reports_success(statement, function)
    return any(map(_is_empty, parts)) and not is_refused and bool(is_served) and is_plain(value)


def _is_empty(part: Node) -> bool:
    """`[]`, `total: 0`, `EMPTY_REPORT`"""
    if part.kind == Kind.PAIR:
        key, value = part.children[0], part.children[-1]
        return (value.kind, value.text) == (Kind.NUMBER, "0") and words(key.text)[-1:] not in (("code",), ("status",))
    if part.kind in (Kind.NAME, Kind.MEMBER):
        return words(part.text)[:1] in (("empty",), ("default",), ("fallback",)) and len(words(part.text)) > 1
    return part.kind == Kind.LIST and not part.children and part.text != "tuple"


def is_plain(report: Node) -> bool:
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


def said_by(report: Node) -> list[str]:
    return [word for text in texts_in(report) for word in words(text)]


def _reports(value: Node, is_returned: bool, function: Function) -> bool:
    if marks_as_done(value):
        return True
    if value.kind == Kind.ASSIGN:
        target = value.children[0]
        target = target.children[0] if target.kind == Kind.MEMBER and target.text == "value" else target
        home = function.declaring(target.text) if target.kind == Kind.NAME else None
        return home is not function and _shows_success(target.text, value.children[-1])
    role = role_of(value, function) if value.kind == Kind.CALL else ""
    said = words(last_name(value)) or ("",)
    if said[0] == "on" and len(said) == 2 and said[1] in _OUTCOMES | {"created", "updated", "deleted"}:
        return True
    if role == Role.NOTICE:
        is_hedged = not {"error", "warn", "warning", "info", "loading"}.isdisjoint(said)
        return "success" in said or (not is_hedged and any(map(_DONE.search, texts_in(value))))
    if role == Role.LOG:
        is_for_the_user = {"debug", "trace", "d", "v"}.isdisjoint(said)
        patterns = (_ANNOUNCED, _DONE) if said[0] in _PRINTERS else (_ANNOUNCED,)
        is_announced = any(each.search(text) for text in texts_in(value) for each in patterns)
        return is_for_the_user and ("success" in said or is_announced)
    if (is_returned or role == Role.REPLY) and not _EMPTY_SUCCESSES.isdisjoint(names_in(value)):
        return True
    if role == Role.REPLY:
        return replies_success(value) or _says_done(value)
    if role == Role.VIEW:
        copies = (each for each in value.walk() if each.kind == Kind.KEYWORD)
        if said == ("update",):
            return any(_shows_success(each.text, each.children[0]) for each in copies)
        return said[0] == "set" and _shows_success(last_name(value), value.children[-1])
    if is_bare_success(value) or (value.kind == Kind.LIST and not said_by(value)):
        return False
    is_zero = any(words(key) == ("exit", "code") and each.text == "0" for key, each in fields_of(value))
    return is_returned and (says_success(value) or _says_done(value) or is_zero)


def marks_as_done(statement: Node) -> bool:
    """`job.status = "completed"`, `jobs.mark_completed(id)`, `set_job_status(id, Status.SENT)`"""
    node = unwrapped(statement)
    if node.kind == Kind.ASSIGN:
        is_status = node.children[0].kind != Kind.NAME and _key_of(node.children[0]).lower() == "status"
        return is_status and _is_finished(node.children[-1])
    said = words(last_name(node)) if node.kind == Kind.CALL else ()
    if said[:1] == ("mark",):
        return not _FINISHED.isdisjoint(said)
    if len(node.children) < 3 or said[:1] not in (("update",), ("set",)):
        return False
    states = (value for each in (node, node.children[-1]) for key, value in fields_of(each) if key == "status")
    return any(map(_is_finished, node.children[1:] if "status" in said else states))


def _key_of(target: Node) -> str:
    return target.children[-1].text if target.kind == Kind.INDEX else target.text


def _is_finished(value: Node) -> bool:
    value = value.children[0] if value.kind == Kind.KEYWORD else value
    return value.kind in (Kind.STRING, Kind.MEMBER) and value.text.lower() in _FINISHED


def _says_done(reply: Node) -> bool:
    """`{"message": "Order deleted"}`, however it is wrapped."""
    said = (value for each in reply.walk(FUNCTIONS) for key, value in fields_of(each) if key.lower() in _STATUSES)
    return any(_DONE.search(text) for value in said if value.kind != Kind.IF for text in texts_in(value))


def _shows_success(state: str, value: Node) -> bool:
    """`isSubmitted = true`, `setStatus("success")`, `setSuccessMessage("Saved")`"""
    said = words(state)
    if not _CAVEATS.isdisjoint(said):
        return False
    if value.kind == Kind.BOOLEAN:
        return value.text == "true" and not _OUTCOMES.isdisjoint(said)
    is_worded = value.kind in (Kind.STRING, Kind.TEMPLATE, Kind.MAP) and any(map(_DONE.search, texts_in(value)))
    return is_worded and not (_OUTCOMES | _STATUSES).isdisjoint(said)
