"""How production code is written in Java."""

from denominator.source.flow.idioms import Idioms
from denominator.source.words import vocabulary

IDIOMS = Idioms(
    assignment_declares=False,
    implicit_receiver=True,
    implicit_parameter="",
    capital_constructs=True,
    capital_members=False,
    has_overloads=True,
    has_extension_functions=False,
    is_duck_typed=False,
    platform_only=None,
    pure_functions=frozenset(),
    pure_modules=vocabulary(
        "Math String Integer Long Double Boolean BigDecimal List Set Map Arrays Collections Objects Optional UUID "
        "Duration ResponseEntity Collectors"
    ),
    state_holders=frozenset(),
    locks=frozenset(),
    scope_functions=frozenset(),
    writing_functions=frozenset(),
    harmless_functions=frozenset(),
    memory_modules=frozenset(),
    log_functions=frozenset(),
    preconditions=vocabulary("checkArgument isTrue"),
    error_callbacks=vocabulary("exceptionally onErrorResume recover"),
    error_defaults=vocabulary("onErrorReturn"),
    error_patterns=frozenset(),
    broad_errors=vocabulary("Exception RuntimeException Throwable"),
    returns_errors=False,
)
