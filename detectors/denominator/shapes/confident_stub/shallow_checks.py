"""A function is named for verifying a signature or a proof, and only looks at its length or its prefix."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import (
    Analysis,
    Check,
    Function,
    Kind,
    Module,
    Node,
    Role,
    Run,
    activities_of,
    functions_of,
    last_name,
    lines_with,
    origins_of,
    regex,
    results_of,
    words,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._fake_triggers import may_verify
from denominator.shapes.confident_stub._fakes import (
    WARN_IF_NEW,
    Fake,
    checks_of_fakes,
    fake,
    is_meant_to_pretend,
    is_shipped,
)
from denominator.shapes.confident_stub._verdicts import admits_failure
from denominator.shapes.confident_stub.faked_parts import FAKED_PARTS
from denominator.shapes.confident_stub.shortcuts import SHORTCUTS
from denominator.shapes.confident_stub.stubs import HOLLOW_BODY

# Only cryptography can verify these.
_SEALED = regex(r"\b(?:sig|signature|proof|attestation|jwt|hmac|checksum|token|password)\b")
_FORM = regex(r"(?i)len|length|size|count|(?:starts_?with|hasprefix)|is_?empty")
_READS_TEXT = regex(r"(?i)is\w+|all|or|bytes|chars|test|(?:full)?match")
_COMPARES = regex(r"(?i)equal|compare|contains|includes|hash|hmac|digest")
_ABOUT_FORM = regex(r"\b(?:format|length|shape|structure|prefix|size|present|strength|fields?)\b")


def _find(module: Module) -> Iterator[Fake]:
    for function in functions_of(module, lines_with(module, ["verify"]) if is_shipped(module) else ()):
        if _owes_cryptography(function) and _looks_only_at_form(function):
            message = f"{function.qualified} looks at a length or a prefix, and verifies nothing"
            yield fake(function.node, function, WARN_IF_NEW, message)


SHALLOW_CHECKS = Analysis(Fake, _find, eager=False)


@detector.on_run(HOLLOW_BODY, only_if=may_verify, reads_changed=[SHALLOW_CHECKS])
def judge_shallow_checks(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, HOLLOW_BODY, SHALLOW_CHECKS, yields_to=[FAKED_PARTS, SHORTCUTS])


def _owes_cryptography(function: Function) -> bool:
    said = " ".join(words(function.name))
    subject = " ".join([said, *words(" ".join(function.parameters))])
    is_owed = said.startswith("verify") and _SEALED.search(subject) and not _ABOUT_FORM.search(said)
    return bool(is_owed) and not is_meant_to_pretend(function.body, function)


def _looks_only_at_form(function: Function) -> bool:
    """Whether it can say yes, though it and its helpers ask nothing else, and compare with nothing but constants."""
    asked = (each.node for each in activities_of(function) if each.role in (Role.READ, Role.WORK))
    if any(each.kind == Kind.CALL and not _READS_TEXT.fullmatch(last_name(each)) for each in asked):
        return False
    homes = [function, *function.inner.values()]
    helpers = (home.helper(each.children[0]) for home in homes for each in home.nodes if each.kind == Kind.CALL)
    nodes = [(each, home) for home in {*homes, *filter(None, helpers)} for each in home.nodes]
    if any(_compares_values(*each) for each in nodes) or not any(_is_of_form(each) for each, _ in nodes):
        return False
    return not all(admits_failure(each) or each.text == "false" for each in results_of(function) or [function.body])


def _compares_values(node: Node, function: Function) -> bool:
    if node.kind == Kind.BINARY:
        return node.text == "^"
    if node.kind == Kind.CALL and _COMPARES.search(last_name(node)):
        return node.children[-1].kind != Kind.STRING
    sides = node.children if node.kind == Kind.COMPARE else ()
    return bool(sides) and not any(_is_of_form(each) or origins_of(each, function).is_made_up for each in sides)


def _is_of_form(node: Node) -> bool:
    return node.kind in (Kind.CALL, Kind.MEMBER) and bool(_FORM.fullmatch(last_name(node)))
