"""Checks and health reports whose verdict is the same whatever they find."""

from __future__ import annotations

from collections.abc import Iterator

from denominator.api import Function, Kind, Node, fields_of, last_name, vocabulary, words
from denominator.shapes.confident_stub._deeds import calls_in, title_words
from denominator.shapes.confident_stub._failures import FUNCTIONS, failures_in, is_policy
from denominator.shapes.confident_stub._fakes import WARN_IF_NEW, Fake, fake, is_meant_to_pretend, title_of
from denominator.shapes.confident_stub._names import CHECKS, verb

_PROBES = vocabulary("health healthz healthcheck ready readyz readiness")
_WELL = vocabulary("healthy ok up ready")
_ENDINGS = vocabulary("exit Exit fail abort panic Fatal Fatalf")


def fixed_verdicts(function: Function) -> Iterator[Fake]:
    found = _always_passes(function) or _always_healthy(function)
    if found and not is_meant_to_pretend(function.body, function):
        yield found


def _always_passes(function: Function) -> Fake | None:
    """A check looks at something, and answers `true` by every way out."""
    said = words(function.name) or ("",)
    if verb(said) not in CHECKS and said[0] not in ("is", "has", "can"):
        return None
    answers = [each.children[0] for each in function.nodes if each.kind == Kind.RETURN]
    if len(answers) < 2 or any((each.kind, each.text) != (Kind.BOOLEAN, "true") for each in answers):
        return None
    # Falling off its end is another answer.
    if function.body.children[-1].kind != Kind.RETURN:
        return None
    if any(each.kind in (Kind.THROW, Kind.ASSERT) or last_name(each) in _ENDINGS for each in function.nodes):
        return None
    return fake(answers[0], function, WARN_IF_NEW, f"{title_of(function)} answers true whatever it finds")


def _always_healthy(function: Function) -> Fake | None:
    """A health report notes that a probe failed, and gives a status that is written out."""
    folder = function.module.path.split("/")[-2:-1] if function.name == function.route else []
    if _PROBES.isdisjoint([*title_words(function), *folder]):
        return None
    for path in failures_in(function):
        later = path.afterwards
        if not later or later[-1].kind not in (Kind.RETURN, Kind.CALL) or any(map(_leaves, later[:-1])):
            continue
        if not calls_in(path.tried) or is_policy(path):
            continue
        record = next((each for each in later[-1].walk(FUNCTIONS) if "status" in _fields(each)), None)
        state = _fields(record)["status"] if record else None
        if state and state.kind == Kind.STRING and state.text.lower() in _WELL:
            message = f'{title_of(function)} reports "{state.text}" even when its probe at line {path.node.line} fails'
            return fake(state, function, WARN_IF_NEW, message)
    return None


def _fields(record: Node) -> dict[str, Node]:
    return {key.lower(): value for key, value in fields_of(record)}


def _leaves(statement: Node) -> bool:
    return any(each.kind in (Kind.RETURN, Kind.THROW) for each in statement.walk(FUNCTIONS))
