"""How production code is written in Python."""

from denominator.source.flow.idioms import Idioms
from denominator.source.words import vocabulary

IDIOMS = Idioms(
    assignment_declares=True,
    implicit_receiver=False,
    implicit_parameter="",
    capital_constructs=True,
    capital_members=False,
    has_overloads=False,
    has_extension_functions=False,
    is_duck_typed=True,
    platform_only=None,
    pure_functions=vocabulary(
        "abs all any bool bytes dict divmod enumerate float frozenset hasattr hex int isinstance iter jsonify len "
        "list max min next range repr reversed round set sorted str sum timedelta tuple zip asdict deepcopy"
    ),
    pure_modules=vocabulary("math statistics re string base64 hashlib secrets uuid copy itertools textwrap"),
    state_holders=frozenset(),
    locks=frozenset(),
    scope_functions=frozenset(),
    writing_functions=frozenset(),
    harmless_functions=frozenset(),
    memory_modules=frozenset(),
    log_functions=frozenset(),
    preconditions=frozenset(),
    error_callbacks=frozenset(),
    error_defaults=frozenset(),
    error_patterns=frozenset(),
    broad_errors=vocabulary("Exception BaseException"),
    returns_errors=False,
)
