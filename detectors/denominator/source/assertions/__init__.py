"""Every test library's assertions, in one normal form."""

from denominator.source.assertions._claims import Assertion, Claim
from denominator.source.assertions._implicit import can_fail, is_checking_call
from denominator.source.assertions._reading import (
    assertion_of,
    assertions_in,
    inner_nodes,
    is_unfinished,
    names_an_assertion,
)

__all__ = [
    "Assertion",
    "Claim",
    "assertion_of",
    "assertions_in",
    "can_fail",
    "inner_nodes",
    "is_checking_call",
    "is_unfinished",
    "names_an_assertion",
]
