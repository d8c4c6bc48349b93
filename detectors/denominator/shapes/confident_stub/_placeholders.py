"""Tells placeholders from the empty bodies that are right: hooks, null objects, constant answers."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from denominator.api import HollowFunction, Modifier, Outcome, TypeOutline, vocabulary, words

_ACTIONS = vocabulary(
    "add apply archive authenticate authorise authorize backup book build cancel charge commit connect convert copy "
    "create decrypt delete deliver deploy dispatch download encrypt enqueue execute export fetch generate import "
    "ingest insert install login migrate move notify pay persist process provision publish purge push record refund "
    "register remove rename render restore revoke rollback rotate run save schedule send store submit subscribe sync "
    "transfer translate update upload upsert validate verify write"
)
# An empty body is the usual default of these, where it is seldom right for the other actions.
_OFTEN_OPTIONAL = vocabulary("add apply commit connect process record register render rollback run update validate")
_QUESTION_ENDINGS = vocabulary("enabled allowed supported required needed available permission default")
_BASE_NAMES = vocabulary("base abstract mixin default interface hook hooks listener observer callback callbacks")
_NULL_NAMES = vocabulary("null devnull nil void silent disabled empty always anonymous readonly")
_FAKE_NAMES = vocabulary("fake dummy mock placeholder")
_FOR_OVERRIDING = re.compile(
    r"overrid|overwrit|sub-?class|\bhook\b|by default|default implementation|(?:child|derived) class|implemented by|"
    r"\babstract\b|must (?:implement|provide|define)",
    re.IGNORECASE,
)
_DELIBERATE = re.compile(
    r"no-?op|nothing|not (?:needed|necessary|required|applicable|supported)|no need|intentional|deliberate|"
    r"always (?:succeed|valid|true)|(?:does not|doesn't|don't) (?:need|support|have)|compatib|"
    r"\buses? (?:the )?default",
    re.IGNORECASE,
)
_UNFINISHED = re.compile(r"\b(?:TODO|FIXME|XXX)\b|(?i:\bimplement (?:me|this|later)\b|\bnot (?:yet )?implemented\b)")


class Surroundings:
    """The types of one file, and every method that some known type overrides, as `Base.method`."""

    def __init__(self, types: Sequence[TypeOutline], overridden: frozenset[str]) -> None:
        self._types: Mapping[str, TypeOutline] = {each.qualified: each for each in types}
        self._overridden = overridden

    def owner(self, function: HollowFunction) -> TypeOutline | None:
        return self._types.get(function.qualified.rpartition(".")[0])

    def is_hook(self, function: HollowFunction) -> bool:
        """Whether a method is there to be overridden."""
        owner = self.owner(function)
        if owner is None:
            return False
        return (
            ".".join(function.qualified.split(".")[-2:]) in self._overridden
            or "ABC" in owner.bases
            or not _BASE_NAMES.isdisjoint(name_words(owner.qualified))
            or bool(_FOR_OVERRIDING.search(f"{function.doc} {function.remarks} {function.message}"))
        )

    def is_excused(self, function: HollowFunction) -> bool:
        """Whether something shows that a function is meant to do nothing."""
        if Modifier.SPECIAL in function.modifiers or Modifier.PROPERTY in function.modifiers:
            return True
        if is_unfinished(function):
            return False
        owner = self.owner(function)
        named = name_words(owner.qualified) if owner else ("",)
        return (
            self.is_hook(function)
            or not _NULL_NAMES.isdisjoint([*named, "".join(named[:2])])
            or Modifier.CONDITIONAL in function.modifiers
            or bool(_DELIBERATE.search(f"{function.doc} {function.remarks}"))
        )


def name_words(qualified: str) -> tuple[str, ...]:
    return words(qualified.rpartition(".")[2]) or ("",)


def placeholder_prefix(qualified: str) -> tuple[str, tuple[str, ...]]:
    """`noop`, `stub`, `fake` or nothing, by how a name starts, and the rest of the name."""
    said = name_words(qualified)
    if said[:2] == ("no", "op"):
        return "noop", said[2:]
    if said[0] in ("noop", "stub", "stubbed"):
        return said[0][:4], said[1:]
    return ("fake", said[1:]) if said[0] in _FAKE_NAMES else ("", said)


def is_action(said: Sequence[str]) -> bool:
    verbs = said[1:2] if said[0] in ("do", "try", "bulk", "batch", "async", "handle", "perform") else said[:1]
    return not _ACTIONS.isdisjoint(verbs) and said[-1] not in _QUESTION_ENDINGS


def is_unfinished(function: HollowFunction) -> bool:
    return bool(_UNFINISHED.search(f"{function.doc} {function.remarks}"))


def must_do_something(function: HollowFunction) -> bool:
    """Whether a body that returns nothing cannot be right for a function of this name and kind."""
    if function.outcome != Outcome.NOTHING or function.is_local:
        return False
    if is_unfinished(function):
        return True
    # A decorator may supply the behaviour, and printing may be the very job.
    is_plain = function.has_parameters and not (function.is_decorated or function.talks or function.remarks)
    return is_plain and name_words(function.qualified)[0] not in _OFTEN_OPTIONAL
