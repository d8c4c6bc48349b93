"""Tests that accept both success and failure."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from denominator.api import (
    LITERALS,
    Assertion,
    Claim,
    Context,
    Definition,
    Flaw,
    Kind,
    Node,
    TestStatement,
    Walk,
    assertions_in,
    is_alike,
    last_name,
    names_in,
    regex,
    vocabulary,
    words,
)
from denominator.shapes.verified_nothing._conditions import is_about_shape, sides_of
from denominator.shapes.verified_nothing._titles import says_nothing_is_raised
from denominator.shapes.verified_nothing.vacuous import suspected

BOTH_OUTCOMES = "both-outcomes"
"""The kind of flaw."""

_STATUS_NAMES = {
    **dict.fromkeys(("ok", "created", "accepted", "nocontent"), 200),
    **dict.fromkeys(("badrequest", "unauthorized", "forbidden", "notfound", "unprocessableentity"), 400),
    **dict.fromkeys(("internalservererror", "serviceunavailable", "badgateway", "notimplemented"), 500),
}
# Which of two racing requests wins is rightly left open.
_CONTENDED = (409, 423, 429)
# A refusal may be as right as a success, and a crash never is.
_A_CRASH = "both success and a status of 500"
_STATUS = regex(r"(?i)status|code")
EXIT = regex(r"(?i)(?:exit|return)_?(?:code|status)")
SUCCESS = vocabulary("success successful succeeded ok passed completed")
_FAILURE = vocabulary("error errors err failed failure fail")
_FILLERS = vocabulary("is has was in server client")
_LISTING = vocabulary("listOf setOf of asList vec")
_SEARCHES = vocabulary("contains includes get")
_SAME = ("==", "===", "is")
_TYPE_CHECKS = vocabulary("isinstance isArray")
# An error may rightly come as a status or in the body.
_OF_A_REFUSAL = regex(r"(?i)reject|invalid|unknown|error|missing")
_GIVING_UP = vocabulary("fail Fail XCTFail Fatal Fatalf Errorf panic unreachable")
_AMONG = vocabulary("toBeOneOf oneOf isIn BeOneOf shouldBeIn shouldBeOneOf")


def either_outcome(test: Definition, walk: Walk) -> Flaw | None:
    flaw, is_settled = None, says_nothing_is_raised(test.name) or bool(_OF_A_REFUSAL.search(test.name + test.doc))
    for each, values in walk.with_values(test):
        if each.assertion and (both := _both_outcomes(each.assertion, values, test)) and not suspected(each, walk):
            flaw = flaw or Flaw(BOTH_OUTCOMES, each.assertion.line, f"accepts {both}", is_certain=both == _A_CRASH)
        elif each.context is Context.TOP and not is_settled and _asserts_both_ways(each, values):
            detail = "has a branch for success and one for failure, and passes in both"
            flaw = flaw or Flaw(BOTH_OUTCOMES, each.node.line, detail, is_certain=False)
        elif each.assertion and each.context is Context.TOP and not is_about_shape(each.assertion):
            flaw, is_settled = None, True
    return flaw


def _asserts_both_ways(statement: TestStatement, values: Mapping[str, Node]) -> bool:
    """`if reply.ok: … else: …`, or a `match` on `Ok` and `Err`, where neither arm is an outright failure."""
    node, module = statement.expression or statement.node, statement.module
    if node.kind not in (Kind.IF, Kind.SWITCH) or statement.assertion:
        return False
    asked, *arms = node.children
    if node.kind == Kind.SWITCH:
        is_outcome = len(arms) == 2 and {"Err", "Ok"} <= names_in(*(each.children[0] for each in arms))
    else:
        is_status = asked.kind == Kind.COMPARE and _code(asked.children[-1]) == 200
        is_outcome = (is_status or bool(_outcome(asked))) and not names_in(asked).isdisjoint(values)
    return is_outcome and all(
        any(each.kind not in LITERALS for found in assertions_in(arm, module) for each in found.operands)
        and _GIVING_UP.isdisjoint(names_in(arm))
        and all(each.kind != Kind.THROW for each in arm.walk())
        for arm in arms
    )


def _both_outcomes(found: Assertion, values: Mapping[str, Node], test: Definition) -> str:
    subject, allowed = _choices(found, values)
    if subject is not None:
        about = " ".join(names_in(subject, values.get(subject.text, subject)))
        codes = {code for each in allowed if (code := _code(each)) is not None}
        failures = sorted(code for code in codes if 400 <= code < 600 and code not in _CONTENDED)
        # "Does not crash" is a claim if a crash is not among them.
        is_meant = says_nothing_is_raised(test.name) and not codes & {500}
        if _STATUS.search(about) and failures and any(200 <= code < 300 for code in codes) and not is_meant:
            return _A_CRASH if 500 in codes else "both a successful and a failed status"
        if EXIT.search(about) and {0, 1} <= codes and not says_nothing_is_raised(test.name):
            return "an exit code of both 0 and 1"
        if {each.text for each in allowed if each.kind == Kind.BOOLEAN} == {"true", "false"}:
            return "both true and false"
    if _is_nothing_or_anything(sides := sides_of(found)):
        return "both nothing and any value of the right type"
    said = [_outcome(each) for each in sides]
    return "both success and an error" if "success" in said and "failure" in said else ""


def _choices(found: Assertion, values: Mapping[str, Node]) -> tuple[Node | None, Sequence[Node]]:
    """The value that is asserted to be one of several, and those."""
    if found.negated:
        return None, ()
    sides = sides_of(found)
    signs = ("!=", "!==") if found.claim == Claim.FALSY else _SAME
    if sides and all(each.kind == Kind.COMPARE and each.text in signs for each in sides):
        subject = sides[0].children[0]
        if all(is_alike(subject, each.children[0]) for each in sides):
            return subject, [each.children[1] for each in sides]
    if found.name in _AMONG and len(given := [*found.operands, *found.surplus]) > 2:
        return given[0], given[1:]
    if (found.claim == Claim.CONTAINS or found.name in _AMONG) and len(found.operands) == 2:
        for subject, listed in (found.operands, found.operands[::-1]):
            listed = values.get(listed.text, listed) if listed.kind == Kind.NAME else listed
            listed = listed.children[0] if listed.kind == Kind.UNARY else listed
            if listed.kind == Kind.LIST or (listed.kind == Kind.CALL and last_name(listed) in _LISTING):
                return subject, listed.children[listed.kind == Kind.CALL :]
    return None, ()


def _code(node: Node) -> int | None:
    if node.kind == Kind.NUMBER:
        return int(node.text) if node.text.isdecimal() and len(node.text) < 4 else None
    said = [word for word in words(last_name(node)) if word not in ("status", "http")]
    return _STATUS_NAMES.get("".join(word for word in said if not word.isdecimal()))


def _outcome(side: Node) -> str:
    """Whether a condition says only that the code succeeded, or only that it failed."""
    if side.kind == Kind.COMPARE and len(side.children) == 2:
        left, right = side.children
        is_present = side.text in ("!=", "!==", "is not") and right.kind == Kind.NULL
        if not (side.text == "in" or is_present or (side.text in _SAME and right.text == "true")):
            return ""
        side = left
    elif side.kind == Kind.CALL and len(side.children) == 2 and last_name(side).lower() in _SEARCHES:
        side = side.children[1]
    said = set(words(side.text if side.kind == Kind.STRING else last_name(side))) - _FILLERS
    return "" if len(said) != 1 else "success" if said <= SUCCESS else "failure" if said <= _FAILURE else ""


def _is_nothing_or_anything(sides: Sequence[Node]) -> bool:
    """`a is None or isinstance(a, Parser)`"""
    compared = [each.children for each in sides if each.kind == Kind.COMPARE and each.text in _SAME]
    absent = [parts[0] for parts in compared if parts[1].kind == Kind.NULL]
    typed = [parts[0].children[0] for parts in compared if (parts[0].kind, parts[0].text) == (Kind.UNARY, "typeof")]
    typed += [each.children[0] for each in sides if (each.kind, each.text) == (Kind.COMPARE, "instanceof")]
    typed += [each.children[1] for each in sides if last_name(each) in _TYPE_CHECKS and len(each.children) > 1]
    return any(is_alike(first, second) for first in absent for second in typed)
