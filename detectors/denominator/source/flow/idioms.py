"""What the flow facts need to know of a language. Each language's `idioms.py` gives every field."""

from __future__ import annotations

import re
from typing import NamedTuple

from denominator.languages import BY_NAME, language_of


class Idioms(NamedTuple):
    """How production code is written in one language, beyond the words that all languages share."""

    assignment_declares: bool
    """Whether `x = 1` makes a local, and does not reach a field or a global of that name."""
    implicit_receiver: bool
    """Whether a bare name may be a member of the function's own object."""
    implicit_parameter: str
    """What a lambda with no parameter list calls its argument."""
    capital_constructs: bool
    """Whether a call of a capitalised name makes an object. Otherwise the parser marks those that do as RECORD."""
    capital_members: bool
    """Whether properties are capitalised, so that such a name need not be a type or a constant."""
    has_overloads: bool
    has_extension_functions: bool
    is_duck_typed: bool
    """Whether a type can owe a method to an interface that it does not name."""
    platform_only: re.Pattern[str] | None
    """Matches the head of a file that stands in for the real one on other platforms."""

    pure_functions: frozenset[str]
    """Functions and macros that only compute a value from their arguments."""
    pure_modules: frozenset[str]
    """Modules and types all of whose functions do."""
    state_holders: frozenset[str]
    """Calls that give a holder of their argument, or of what their lambda returns: `useState`, `mutableStateOf`."""
    locks: frozenset[str]
    """Methods that, with no argument, only give access to their receiver."""
    scope_functions: frozenset[str]
    """Functions whose lambda has their receiver, or their argument, for its own."""
    writing_functions: frozenset[str]
    """Built-in functions that change their first argument."""
    harmless_functions: frozenset[str]
    """Built-in functions that sound like a write and are none."""
    memory_modules: frozenset[str]
    """Modules whose functions act on their first argument."""
    log_functions: frozenset[str]
    """Bare functions and macros that log, or word an error."""
    preconditions: frozenset[str]
    """Functions that refuse a bad argument."""

    error_callbacks: frozenset[str]
    """Methods whose lambda runs when their receiver has failed."""
    error_defaults: frozenset[str]
    """Methods whose argument stands in when their receiver has failed."""
    error_patterns: frozenset[str]
    """The names by which a pattern matches a failed result."""
    broad_errors: frozenset[str]
    """The types that catch nearly every error."""
    returns_errors: bool
    """Whether a function's last result is its error, so that a null there means success."""


def idioms_of(path: str) -> Idioms:
    """Those of a source file's language."""
    idioms: Idioms = BY_NAME[language_of(path) or ""].part("idioms").IDIOMS
    return idioms
