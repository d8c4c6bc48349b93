"""How production code is written in Go."""

import re

from denominator.patterns import regex
from denominator.source.flow.idioms import Idioms
from denominator.source.words import vocabulary

IDIOMS = Idioms(
    assignment_declares=False,
    implicit_receiver=False,
    implicit_parameter="",
    capital_constructs=False,
    capital_members=False,
    has_overloads=True,
    has_extension_functions=False,
    is_duck_typed=True,
    platform_only=regex(r"^//go:build .*!", re.MULTILINE),
    pure_functions=vocabulary(
        "append byte cap float32 float64 int int32 int64 len make max min new rune string uint uint32 uint64"
    ),
    pure_modules=vocabulary("strings strconv math errors bytes slices maps hex uuid zap"),
    state_holders=frozenset(),
    locks=frozenset(),
    scope_functions=frozenset(),
    writing_functions=vocabulary("delete clear"),
    harmless_functions=frozenset(),
    memory_modules=frozenset(),
    log_functions=frozenset(),
    preconditions=frozenset(),
    error_callbacks=frozenset(),
    error_defaults=frozenset(),
    error_patterns=frozenset(),
    broad_errors=frozenset(),
    returns_errors=True,
)
