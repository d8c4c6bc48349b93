"""How production code is written in Kotlin."""

from denominator.source.flow.idioms import Idioms
from denominator.source.words import vocabulary

IDIOMS = Idioms(
    assignment_declares=False,
    implicit_receiver=True,
    implicit_parameter="it",
    capital_constructs=True,
    capital_members=False,
    has_overloads=True,
    has_extension_functions=True,
    is_duck_typed=False,
    platform_only=None,
    pure_functions=vocabulary(
        "listOf mutableListOf arrayOf setOf mutableSetOf mapOf mutableMapOf emptyList emptyMap emptySet "
        "listOfNotNull flowOf emptyFlow maxOf minOf stringResource"
    ),
    pure_modules=vocabulary("Math String UUID Duration ResponseEntity"),
    state_holders=vocabulary("remember rememberSaveable mutableStateOf MutableStateFlow MutableLiveData lazy"),
    locks=frozenset(),
    scope_functions=vocabulary("with apply run"),
    writing_functions=frozenset(),
    harmless_functions=frozenset(),
    memory_modules=frozenset(),
    log_functions=frozenset(),
    preconditions=vocabulary("require check assert"),
    error_callbacks=vocabulary("getOrElse recover recoverCatching onFailure catch"),
    error_defaults=vocabulary("getOrDefault"),
    error_patterns=vocabulary("Failure Error Left Err"),
    broad_errors=vocabulary("Exception RuntimeException Throwable"),
    returns_errors=False,
)
