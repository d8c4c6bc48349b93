"""The mistakes in a contract that show only once its sets are resolved."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from denominator import limits
from denominator.contract.model import Contract
from denominator.contract.set_specs import SPLIT_THE_JOB, TOO_MANY_MEMBERS
from denominator.contract.sets import Sets
from denominator.contract.templates import Template
from denominator.errors import BadInput, Problem, Unavailable


def check_against_sets(contract: Contract, sets: Sets) -> None:
    """Raises `BadInput`. A set that is unavailable is left for the checks that use it to report."""
    problems: list[Problem] = []
    members = 0
    for name, spec in contract.sets.items():
        try:
            members += len(sets.members(name))
        except BadInput as error:
            problems += error.problems
        except Unavailable:
            continue
        if members > limits.CONTRACT_CELLS:
            raise BadInput([*problems, Problem(contract.shown, spec.line, TOO_MANY_MEMBERS, SPLIT_THE_JOB)])
    if problems:
        raise BadInput(problems)
    for template, line in contract.templates:
        with contextlib.suppress(Unavailable):
            problems += [Problem(contract.shown, line, *found) for found in _unfit_members(template, sets)]
    for key in contract.keys_in_use:
        try:
            problems += [Problem(contract.shown, *found) for found in key.check(contract, sets)] if key.check else []
        except Unavailable:
            continue
        except BadInput as error:
            raise BadInput([*problems, *error.problems]) from None
    if problems:
        raise BadInput(problems)


def _unfit_members(template: Template, sets: Sets) -> Iterator[tuple[str, str]]:
    if sets.size(template.names) > limits.MATRIX_CELLS:
        message = f"`{template.written}` stands for {sets.size(template.names)} combinations"
        yield f"{message}, more than the limit of {limits.MATRIX_CELLS}", SPLIT_THE_JOB
    for name in template.names:
        for member in sets.members(name):
            if objection := template.objection(name, member):
                hint = f"Leave it out with `except`, or give {{{name}}} to a script as an argument of its own."
                yield f"the member {member!r} of `{name}` {objection} in `{template.written}`", hint
                break
