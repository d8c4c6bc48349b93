"""How production code is written in C#."""

from denominator.source.flow.idioms import Idioms
from denominator.source.words import vocabulary

IDIOMS = Idioms(
    assignment_declares=False,
    implicit_receiver=True,
    implicit_parameter="",
    capital_constructs=False,
    capital_members=True,
    has_overloads=True,
    has_extension_functions=True,
    is_duck_typed=False,
    platform_only=None,
    pure_functions=vocabulary(
        "NotFound BadRequest Unauthorized Forbid Conflict Problem StatusCode CreatedAtAction View"
    ),
    pure_modules=vocabulary(
        "Math MathF string String int long double decimal bool Convert Guid TimeSpan Enum Enumerable Path Encoding "
        "Results TypedResults JsonSerializer JsonConvert"
    ),
    state_holders=frozenset(),
    locks=frozenset(),
    scope_functions=frozenset(),
    writing_functions=frozenset(),
    harmless_functions=frozenset(),
    memory_modules=frozenset(),
    log_functions=frozenset(),
    preconditions=vocabulary(
        "ThrowIfNull ThrowIfNullOrEmpty ThrowIfNullOrWhiteSpace ThrowIfNegative ThrowIfNegativeOrZero "
        "ThrowIfCancellationRequested"
    ),
    error_callbacks=frozenset(),
    error_defaults=frozenset(),
    error_patterns=frozenset(),
    broad_errors=vocabulary("Exception SystemException"),
    returns_errors=False,
)
