"""How production code is written in JavaScript."""

from denominator.source.flow.idioms import Idioms
from denominator.source.words import vocabulary

IDIOMS = Idioms(
    assignment_declares=False,
    implicit_receiver=False,
    implicit_parameter="",
    capital_constructs=True,
    capital_members=False,
    has_overloads=True,
    has_extension_functions=False,
    is_duck_typed=True,
    platform_only=None,
    pure_functions=vocabulary(
        "parseInt parseFloat isNaN btoa atob encodeURIComponent decodeURIComponent structuredClone uuid uuidv4 "
        "nanoid t $t cn"
    ),
    pure_modules=vocabulary("Math JSON Object Array Number String Intl crypto chalk colors"),
    state_holders=vocabulary(
        "useState useMemo useRef ref shallowRef reactive computed signal createSignal writable readable $state $derived"
    ),
    locks=frozenset(),
    scope_functions=frozenset(),
    writing_functions=frozenset(),
    harmless_functions=frozenset(),
    memory_modules=frozenset(),
    log_functions=frozenset(),
    preconditions=vocabulary("assert invariant"),
    error_callbacks=vocabulary("catch catchError"),
    error_defaults=frozenset(),
    error_patterns=frozenset(),
    broad_errors=vocabulary("Error"),
    returns_errors=False,
)
