"""Whether a value reports success, failure, or that the code is not written."""

from __future__ import annotations

import re
from itertools import islice

from denominator.api import Kind, Node, last_name, names, regex, vocabulary, words

UNWRITTEN = regex(
    r"not (?:yet |been )*implemented|unimplemented|not_implemented|implement me|\btodo\b|\bstub\b|supported yet", re.I
)

_LOUD_NAMES = regex(r"(?:Err)?(?:NotImplemented|Unimplemented)\w*|notImplemented|TODO|todo|unimplemented")
_NOT_IMPLEMENTED = regex(r"(?i)not_?implemented")
_BLUNT_NAMES = vocabulary("UnsupportedOperationException fatalError preconditionFailure")
_FAILURES = regex(r"\w*(?:Error|Exception)|panic|error|Errorf|New|Err|bail|reject|failure|fatalError")
_GOOD_NEWS = vocabulary(
    "ok success successful successfully succeeded done complete completed passed sent saved created deleted updated "
    "deployed processed approved valid verified accepted uploaded published synced delivered paid authorized"
)
_BAD_NEWS = vocabulary("not no error failed failure invalid unsupported")
_VERDICT_KEYS = vocabulary("status result state message outcome code")
_SUCCESS_CODES = vocabulary("200 201 202 204")
_FAILURE_CODES = vocabulary("400 401 403 404 409 422 501 503")
_BAD_STATUS = regex(r"(?i)not[ _]?(?:yet[ _]?)?(?:implemented|supported|available)|coming soon|BadRequest|BAD_REQUEST")
_NODES_IN_A_VERDICT = 24
_HTTP = _SUCCESS_CODES | {"status", "http"}
_SUCCESS_WRAPPERS = vocabulary("Ok ok Success success accepted noContent")
_WRAPPERS = _SUCCESS_WRAPPERS | vocabulary(
    "resolve completedFuture just Just Some Json json jsonify dict of from flowOf new body status"
)
_CONVERSIONS = vocabulary("build into to_string to_owned toString eraseToAnyPublisher")
_CARRIERS = _WRAPPERS | _CONVERSIONS | vocabulary("listOf mapOf mutableMapOf str format Sprintf stringify")


def is_loud(node: Node) -> bool:
    """Whether raising, calling or returning this says that the code is not written."""
    name = last_name(node)
    if _LOUD_NAMES.fullmatch(name):
        return True
    if node.kind == Kind.LIST:
        return node.text == "tuple" and any(map(is_loud, node.children[-1:]))
    if node.kind != Kind.CALL or not (name in _BLUNT_NAMES or _FAILURES.fullmatch(name)):
        return False
    if any(each.kind == Kind.MEMBER and _NOT_IMPLEMENTED.search(each.text) for each in node.walk()):
        return True
    said = strings(node)
    if "init(coder:)" in said:
        return False
    return bool(UNWRITTEN.search(said)) or (name in _BLUNT_NAMES and len(node.children) == 1)


def admits_failure(statement: Node) -> bool:
    """Whether a statement raises, or returns or shows an error, so that nobody takes it for success."""
    if statement.kind == Kind.THROW:
        return True
    for node in islice(statement.walk((Kind.LAMBDA, Kind.BLOCK)), _NODES_IN_A_VERDICT):
        if (
            node.kind == Kind.CALL
            and (is_failure(node) or is_loud(node))
            and names(node)[0].strip("_").lower() not in ("console", "log", "logger")
        ):
            return True
        if node.kind in (Kind.PAIR, Kind.KEYWORD) and _is_bad_verdict(
            node.text or node.children[0].text, node.children[-1]
        ):
            return True
        if node.kind in (Kind.MEMBER, Kind.NAME, Kind.STRING) and _BAD_STATUS.search(node.text):
            return True
        if node.kind == Kind.NUMBER and node.text in _FAILURE_CODES and statement.kind in (Kind.RETURN, Kind.CALL):
            return True
    return False


def _is_bad_verdict(key: str, value: Node) -> bool:
    key, text = key.lower(), value.text.lower()
    if key in ("success", "ok", "implemented", "available", "supported"):
        return text == "false"
    if key in ("error", "iserror", "is_error"):
        return (value.kind != Kind.NULL and text not in ("false", "")) or value.kind in (Kind.TEMPLATE, Kind.CALL)
    return key in ("status", "variant", "type", "severity") and text in ("error", "failed", "failure", "destructive")


def is_failure(call: Node) -> bool:
    return bool(_FAILURES.fullmatch(last_name(call)))


def strings(node: Node) -> str:
    return " ".join(each.text for each in node.walk() if each.kind == Kind.STRING)


def field_names(value: Node) -> tuple[str, ...]:
    """The keys and named arguments of a record."""
    fields = (each for each in value.children if each.kind in (Kind.PAIR, Kind.KEYWORD))
    return tuple(each.text or each.children[0].text for each in fields)


def is_bare_success(value: Node) -> bool:
    """`Ok(())`, `Result.success(Unit)`, `Promise.resolve()`: what a function with no result returns."""
    return (
        value.kind == Kind.CALL
        and last_name(value) in ("Ok", "success", "Success", "resolve", "completedFuture")
        and all(each.kind == Kind.NULL for each in value.children[1:])
    )


def says_success(value: Node) -> bool:
    if value.kind == Kind.BOOLEAN:
        return value.text == "true"
    if value.kind == Kind.MEMBER and names(value) == ("Boolean", "TRUE"):
        return True
    if value.kind in (Kind.STRING, Kind.MEMBER):
        said = set(words(value.text))
        is_constant = value.kind == Kind.STRING or (_is_named_constant(value) and len(said - _HTTP) == 1)
        return is_constant and len(said) < 8 and bool(said & _GOOD_NEWS) and not said & _BAD_NEWS
    if value.kind == Kind.LIST:
        return value.text == "tuple" and any(map(says_success, value.children[:1]))
    if value.kind in (Kind.PAIR, Kind.KEYWORD):
        return _is_good_verdict(value.text or value.children[0].text, value.children[-1])
    if value.kind == Kind.CALL:
        return _call_says_success(value)
    if value.kind == Kind.MAP:
        # A `type` makes it a message for someone else to act on.
        is_message = any(each.kind == Kind.PAIR and each.children[0].text == "type" for each in value.children)
        return not is_message and any(map(says_success, value.children))
    return value.kind in (Kind.UNARY, Kind.AWAIT, Kind.OTHER) and value.text != "not" and _any_success(value)


def replies_success(call: Node) -> bool:
    """Whether a call on a response or a callback, such as `res.status(200).json(…)`, reports success."""
    links = [each for each in call.walk() if each.kind == Kind.CALL]
    given = [argument for link in links for argument in link.children[1:]]
    codes = {each.text for each in given if each.kind == Kind.NUMBER}
    if not codes <= _SUCCESS_CODES:
        return False
    return any(map(says_success, given)) or (bool(codes) and all(each.kind == Kind.NUMBER for each in given))


def _is_named_constant(member: Node) -> bool:
    """`Status.OK` and `.success` are; `user.verified` is not."""
    holder = last_name(member.children[0])
    return member.text.isupper() or holder[:1].isupper() or holder in ("", "http")


def _any_success(value: Node) -> bool:
    return any(map(says_success, value.children))


def _is_good_verdict(key: str, value: Node) -> bool:
    said = (words(key) or ("",))[-1]
    if value.kind == Kind.NUMBER:
        return said in ("status", "code") and value.text in _SUCCESS_CODES
    return said in (_GOOD_NEWS if value.kind == Kind.BOOLEAN else _VERDICT_KEYS) and says_success(value)


def _call_says_success(call: Node) -> bool:
    name, (callee, *given) = last_name(call), call.children
    if name in _CONVERSIONS and callee.kind == Kind.MEMBER:
        return says_success(callee.children[0])
    if is_bare_success(call) or (name in _SUCCESS_WRAPPERS and not given):
        return True
    if name == "to" and callee.kind == Kind.MEMBER and given:
        return _is_good_verdict(callee.children[0].text, given[0])
    is_verdict = name in _CARRIERS or not {"result", "response", "status", "entity"}.isdisjoint(words(name))
    if name[:1].isupper() and not is_verdict:
        fields = (field for each in given for field in (each.children if each.kind == Kind.MAP else [each]))
        if any(map(_is_first_state, fields)):
            return False
    return any(says_success(each) for each in given if is_verdict or each.kind in (Kind.KEYWORD, Kind.PAIR, Kind.MAP))


def _is_first_state(field: Node) -> bool:
    """`status=JobStatus.CREATED` is the state that a new object starts in, and reports nothing."""
    if field.kind not in (Kind.KEYWORD, Kind.PAIR):
        return False
    value = field.children[-1]
    return value.text.lower() == "created" and "http" not in words(" ".join(names(value)))
