"""The mistakes in a contract that show only once its sets are resolved."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from denominator import limits
from denominator.contract.model import Contract, Step
from denominator.contract.set_specs import SPLIT_THE_JOB, TOO_MANY_MEMBERS
from denominator.contract.sets import Sets
from denominator.contract.templates import Template
from denominator.errors import BadInput, Problem, Unavailable


def check_against_sets(contract: Contract, sets: Sets) -> None:
    """Raises `BadInput`. A set that is unavailable is left for the checks that use it to report."""
    problems: list[Problem] = []
    members = outputs = 0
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
    for step in contract.steps:
        with contextlib.suppress(Unavailable):
            sizes = (sets.size(template.names) for template in step.produces)
            outputs += sum(size for size in sizes if size <= limits.MATRIX_CELLS)
            if outputs > limits.CONTRACT_CELLS:
                message = f"the steps declare more than the limit of {limits.CONTRACT_CELLS} outputs in all"
                raise BadInput(
                    [*problems, Problem(contract.shown, step.location("produces").line, message, SPLIT_THE_JOB)]
                )
            place = step.location("cardinality")
            problems += [Problem(contract.shown, place.line, *found) for found in _wrong_sizes(step, sets)]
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


def _wrong_sizes(step: Step, sets: Sets) -> Iterator[tuple[str, str]]:
    for entry in step.verify:
        if sets.size(entry.names) > limits.MATRIX_CELLS:
            yield f"`verify` stands for more than the limit of {limits.MATRIX_CELLS} combinations", ""
    if step.cardinality is None or (declared := _declared_size(step, sets)) is None:
        return
    (size, what), count = declared, step.cardinality.count
    if step.cardinality.sample_reason is not None:
        if count > size:
            yield f"the sample of {count} is larger than the {size} {what}", f"Lower `at_least` to {size} or less."
    elif count != size:
        hint = f'Write {size}, or declare a sample: {{at_least: {min(count, size)}, reason: "…"}}.'
        yield f"`cardinality` is {count}, but the step has {size} {what}", hint


def _declared_size(step: Step, sets: Sets) -> tuple[int, str] | None:
    match step.counted_key:
        case "produces" if not any(template.is_glob for template in step.produces):
            if all(sets.size(template.names) <= limits.MATRIX_CELLS for template in step.produces):
                return len({path for path, _, _ in sets.expand(step.produces)}), "declared outputs"
        case "covers" if step.covers:
            return len(sets.members(step.covers.set_name)), f"members of `{step.covers.set_name}`"
        case "verify":
            return max(sets.size(entry.names) for entry in step.verify), "surfaces to verify"
    return None
