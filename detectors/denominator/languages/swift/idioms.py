"""How production code is written in Swift."""

from denominator.source.flow.idioms import Idioms
from denominator.source.words import vocabulary

IDIOMS = Idioms(
    assignment_declares=False,
    implicit_receiver=True,
    implicit_parameter="$0",
    capital_constructs=True,
    capital_members=False,
    has_overloads=True,
    has_extension_functions=False,
    is_duck_typed=False,
    platform_only=None,
    pure_functions=vocabulary("abs max min round stride zip NSLocalizedString"),
    pure_modules=vocabulary("UUID Calendar"),
    state_holders=vocabulary("State CurrentValueSubject"),
    locks=frozenset(),
    scope_functions=frozenset(),
    writing_functions=frozenset(),
    harmless_functions=frozenset(),
    memory_modules=frozenset(),
    log_functions=frozenset(),
    preconditions=vocabulary("precondition assert"),
    error_callbacks=vocabulary("catch"),
    error_defaults=vocabulary("replaceError"),
    error_patterns=vocabulary("failure"),
    broad_errors=vocabulary("Error"),
    returns_errors=False,
)
