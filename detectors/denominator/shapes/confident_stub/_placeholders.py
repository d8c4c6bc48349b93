"""Tells placeholders from the empty bodies that are right: hooks, null objects, constant answers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from denominator.api import Modifier, idioms_of, regex, vocabulary
from denominator.shapes.confident_stub import _names as named
from denominator.shapes.confident_stub._hollow import HollowFunction, TypeOutline
from denominator.shapes.confident_stub._idle import BodyOutcome, Trait
from denominator.shapes.confident_stub._names import name_words
from denominator.shapes.confident_stub._remarks import (
    DELIBERATE,
    FOR_OVERRIDING,
    confession,
    is_unfinished,
    outright_confession,
    said_of,
)

_BASE_NAMES = vocabulary("base abstract mixin default interface hook hooks listener observer callback callbacks")
_HANDLING = vocabulary("handle perform do reset start stop set clear scan test logout")
_DECISIONS = named.CHECKS | {"approve", "confirm"}
_UNSTORED = vocabulary("memory mem transient static immutable frozen")
_HARMLESS_ROUTES = regex(r"^GET |health|ping|echo|live|ready|log|hook|report|beacon|track|event|heartbeat")
_FALLBACK_FILE = regex(r"(?:^|[/_.])(?:other|unsupported|fallback|noop|nop|null|dummy|polyfills?|shims?)\.\w+$")


class Surroundings:
    """The types of one file, and every method that some known type overrides, as `Base.method`."""

    def __init__(self, path: str, types: Sequence[TypeOutline], overridden: frozenset[str]) -> None:
        self._path = path
        self._types: Mapping[str, TypeOutline] = {each.qualified: each for each in types}
        self._overridden = overridden

    def owner(self, function: HollowFunction) -> TypeOutline | None:
        return self._types.get(function.qualified.rpartition(".")[0])

    def is_hook(self, function: HollowFunction) -> bool:
        """Whether a method is there to be overridden."""
        owner = self.owner(function)
        if owner is None or Modifier.OVERRIDE in function.modifiers:
            return False
        return (
            ".".join(function.qualified.split(".")[-2:]) in self._overridden
            or "ABC" in owner.bases
            or owner.is_interface
            or function.is_open
            or not _BASE_NAMES.isdisjoint(name_words(owner.qualified))
            or bool(FOR_OVERRIDING.search(f"{said_of(function)} {function.message}"))
        )

    def may_be_demanded(self, function: HollowFunction) -> bool:
        """Whether an empty method may be there only because an interface has it."""
        if not function.is_method or is_unfinished(function):
            return False
        if function.doc.lower().startswith(named.verb(name_words(function.qualified))):
            return False
        owner = self.owner(function)
        if owner and _owes_delivery(owner, function):
            return False
        is_duck_typed = idioms_of(self._path).is_duck_typed
        return is_duck_typed or owner is None or bool(owner.bases) or Modifier.OVERRIDE in function.modifiers

    def is_meant_to_idle(self, function: HollowFunction) -> bool:
        """Whether a function's place makes it right to do nothing, whatever its comments say."""
        owner = name_words(function.qualified.rpartition(".")[0])
        return (
            Modifier.SPECIAL in function.modifiers
            or Modifier.CONDITIONAL in function.modifiers
            or named.is_null_object(owner)
            or not {"preview", "previews", "demo", "example"}.isdisjoint(owner)
        )

    def is_excused(self, function: HollowFunction) -> bool:
        """Whether something shows that a function which confesses nothing is meant to do nothing."""
        if self.is_meant_to_idle(function) or Modifier.PROPERTY in function.modifiers:
            return True
        if is_unfinished(function):
            return False
        owner = self.owner(function)
        lineage = [function.qualified.rpartition(".")[0], *(owner.bases if owner else ())]
        return (
            self.is_hook(function)
            or any(named.is_bystander(name_words(each)) for each in lineage)
            or (Trait.TALKS in function.traits and named.is_console(f"{self._path} {function.qualified}"))
            or bool(_FALLBACK_FILE.search(self._path))
            # Most types are documented by the interface that they implement, which excuses no method.
            or bool(DELIBERATE.search(f"{said_of(function)} {owner.doc.replace('interface', '') if owner else ''}"))
        )


def promises_action(function: HollowFunction) -> bool:
    if function.is_route:
        return not _HARMLESS_ROUTES.search(function.qualified)
    if function.qualified in ("POST", "PUT", "PATCH"):
        return bool(confession(function)) or is_unfinished(function)
    said = name_words(function.qualified)
    # Turning away an empty argument may be all that there is to check.
    return named.is_action(said) and not (Trait.GUARDS in function.traits and named.verb(said) in _DECISIONS)


def may_have_nothing_to_do(function: HollowFunction) -> bool:
    """Whether an interface may demand this method of a type that has no use for it, like `Sync() error`."""
    is_optional = named.verb(name_words(function.qualified)) in named.OFTEN_OPTIONAL
    is_quiet = function.traits == (Trait.BARE,) and not is_unfinished(function)
    return function.is_method and is_optional and is_quiet and not function.has_parameters


def must_do_something(function: HollowFunction) -> bool:
    """Whether a body that returns nothing cannot be right for a function of this name and kind."""
    if function.outcome != BodyOutcome.NOTHING or function.is_local:
        return False
    if is_unfinished(function):
        return True
    said = name_words(function.qualified)
    if Trait.TALKS in function.traits:
        # Printing may be the very job.
        shows = named.verb(said) in named.MAKERS | {"write", "record", "run", "add", "apply"}
        return Trait.SLEEPS in function.traits or (function.has_parameters and not shows)
    # A decorator may supply the behaviour.
    is_decorated = bool(set(function.decorators) - {"Override", "override"})
    # A comment inside an empty body is the usual way to say why it is empty.
    is_excused = is_decorated or function.holds_a_comment or Trait.GUARDS in function.traits
    is_plain = function.has_parameters and not is_excused
    return is_plain and named.verb(said) not in named.OFTEN_OPTIONAL


def borne_out_confession(function: HollowFunction) -> str:
    """The words by which a function admits to being a placeholder, if its name and body agree."""
    said, traits = name_words(function.qualified), function.traits
    verb, outright = named.verb(said), outright_confession(function)
    fetches = verb in named.GETTERS or function.is_route
    if Trait.SAMPLE in traits and fetches and not named.is_about_chance(function.qualified):
        is_its_job = not {"mock", "fake", "dummy", "placeholder", "stub", "demo", "example"}.isdisjoint(said)
        return "" if is_its_job else outright or "made-up data"
    admitted = confession(function) or ("TODO" if is_unfinished(function) else "")
    if not admitted:
        return ""
    acts = promises_action(function)
    if function.outcome == BodyOutcome.RANDOM:
        is_asked = acts or named.is_question(said) or verb in named.CALCULATIONS | named.FETCHES
        if named.is_about_chance(function.qualified):
            return ""
        return admitted if is_asked and verb not in named.MAKERS else outright
    if function.outcome == BodyOutcome.ECHO:
        if Trait.UNCHANGED in traits and verb in named.TRANSFORMS:
            return admitted
        invents = Trait.RECORDS in traits and (verb in named.FETCHES or (fetches and bool(outright)))
        return admitted if invents or (acts and outright and verb not in named.MAKERS) else ""
    if function.outcome == BodyOutcome.NOTHING:
        is_owed = acts or (verb in named.FETCHES and function.has_parameters)
        is_right = not outright and DELIBERATE.search(said_of(function))
        return confession(function) if is_owed and not is_right else ""
    if named.is_question(said):
        if Trait.GUARDS in traits:
            return outright
        is_open_question = function.has_parameters or (function.outcome == BodyOutcome.SUCCESS and admitted != "TODO")
        return admitted if outright or is_open_question else ""
    if acts and verb not in named.MAKERS:
        return confession(function) if function.outcome == BodyOutcome.SUCCESS else admitted
    if named.is_setting(said) and verb not in named.FETCHES:
        return ""
    is_data = verb in named.FETCHES or (fetches and Trait.RECORDS in traits) or named.is_measurement(said)
    is_free = Modifier.OVERRIDE not in function.modifiers
    ignores = function.has_parameters and (verb in named.CALCULATIONS or (fetches and is_free))
    reports = function.outcome == BodyOutcome.SUCCESS and (acts or (function.has_parameters and said[0] in _HANDLING))
    return admitted if is_data or ignores or reports else outright


def _owes_delivery(owner: TypeOutline, method: HollowFunction) -> bool:
    """Whether a named implementation of some type is handed a thing to save, send or delete."""
    is_implementation = bool(owner.bases) and not owner.is_local and _UNSTORED.isdisjoint(name_words(owner.qualified))
    return is_implementation and named.verb(name_words(method.qualified)) in named.DELIVERIES
