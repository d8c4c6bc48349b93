"""A contract inside a task. Anyone can write an issue, so it may only demand."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from denominator import limits
from denominator.contract.choice import ChosenContract
from denominator.contract.document import Address
from denominator.contract.loader import Vocabulary, load_contract, read_contract
from denominator.errors import BadInput, Problem
from denominator.patterns import regex

_TOP = ("name", "sets", "writes_to", "protects", "budget", "lands", "handlers", "reachable", "steps")
_STEP = ("id", "produces", "cardinality", "fresh", "distinct", "from", "rows", "covers", "removes")
_SET = ("range", "glob", "file", "at", "except", "may_be_empty")
_REMOVAL = ("call", "import", "text", "files", "in")
_VARIABLE = regex(r"(?<!\$)\$\{[A-Za-z_]\w*\}")
_ELSEWHERE = "Or put it in a contract in the repository."


def task_contract(shown: str, path: str, text: str, vocabulary: Vocabulary) -> ChosenContract:
    """`path` is the task's, from the top of the checkout. Raises `BadInput`."""
    if len(text.lstrip("\n").encode()) > limits.TASK_CONTRACT_BYTES:
        message = f"the `detect` block is larger than the limit of {limits.TASK_CONTRACT_BYTES // 1024} KiB"
        raise BadInput.at(shown, len(text) - len(text.lstrip("\n")), message, "Keep long lists in a file.")
    document = read_contract(shown, text.encode(), vocabulary)
    refusals = [Problem(shown, document.line(at), *words) for at, *words in _refusals(document.values, ())]
    if refusals:
        raise BadInput(refusals[: limits.CONTRACT_MISTAKES])
    return ChosenContract(load_contract(document, path, vocabulary, {}), is_from_task=True)


def _refusals(value: Any, address: Address) -> Iterator[tuple[Address, str, str]]:
    keys = [each for each in address if isinstance(each, str)]
    if isinstance(value, dict):
        allowed = _allowed(keys)
        for key, inner in value.items():
            if allowed and key not in allowed:
                hint = f"Here it may have: {', '.join(allowed)}. {_ELSEWHERE}"
                yield (*address, key), f"a task's contract may not have `{key}`", hint
            else:
                yield from _refusals(inner, (*address, key))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from _refusals(inner, (*address, index))
    elif isinstance(value, str) and (variable := _VARIABLE.search(value)):
        message = f"a task's contract may not use a variable, and `{keys[-1]}` has {variable[0]}"
        yield address, message, f"Write the value. {_ELSEWHERE}"


def _allowed(keys: list[str]) -> tuple[str, ...]:
    """Empty where the schema alone decides."""
    match keys:
        case []:
            return _TOP
        case ["steps"]:
            return _STEP
        case ["sets", _]:
            return _SET
        case ["steps", "removes"]:
            return _REMOVAL
    return ()
