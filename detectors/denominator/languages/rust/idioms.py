"""How production code is written in Rust."""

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
    is_duck_typed=False,
    platform_only=None,
    pure_functions=vocabulary("format json vec matches dec anyhow"),
    pure_modules=vocabulary("Duration String Vec HashMap HashSet BTreeMap Uuid Box Arc Rc Default f32 f64"),
    state_holders=frozenset(),
    locks=vocabulary("read write get_mut"),
    scope_functions=frozenset(),
    writing_functions=frozenset(),
    harmless_functions=vocabulary("drop"),
    memory_modules=vocabulary("mem"),
    log_functions=vocabulary("trace debug info warn error bail anyhow"),
    preconditions=vocabulary("assert debug_assert ensure"),
    error_callbacks=vocabulary("unwrap_or_else or_else"),
    error_defaults=vocabulary("unwrap_or"),
    error_patterns=vocabulary("Err"),
    broad_errors=frozenset(),
    returns_errors=False,
)
