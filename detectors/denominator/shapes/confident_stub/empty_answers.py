"""A function is asked something, reads no argument, and answers "none", "yes" or always the same."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from denominator.api import (
    Analysis,
    Check,
    Definition,
    Function,
    Kind,
    Modifier,
    Module,
    Node,
    Run,
    is_blank,
    last_name,
    lines_with,
    results_of,
    top_level,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._fake_triggers import may_answer_with_nothing
from denominator.shapes.confident_stub._fakes import (
    WARN_IF_NEW,
    Fake,
    checks_of_fakes,
    fake,
    is_meant_to_pretend,
    is_shipped,
)
from denominator.shapes.confident_stub._hollow import TYPES, hollow_among
from denominator.shapes.confident_stub._idle import BodyOutcome, Trait
from denominator.shapes.confident_stub._names import (
    CALCULATIONS,
    CHECKS,
    DELIVERIES,
    GETTERS,
    is_a_keeper,
    is_action,
    is_setting,
    name_words,
    verb,
)
from denominator.shapes.confident_stub._placeholders import Surroundings
from denominator.shapes.confident_stub._remarks import GIVES_A_REASON
from denominator.shapes.confident_stub._substitutes import makes_nothing
from denominator.shapes.confident_stub._verdicts import strings
from denominator.shapes.confident_stub.faked_parts import FAKED_PARTS
from denominator.shapes.confident_stub.stubs import HOLLOW_BODY

_COUNTING = DELIVERIES | {"count", "revoke", "purge", "prune", "calculate", "compute", "measure"}
_LISTING = GETTERS | {"detect", "extract", "scan", "analyze", "analyse", "collect", "parse", "discover"}
_QUIET = {Trait.TALKS, Trait.BARE, Trait.FIGURES}


def _find(module: Module) -> Iterator[Fake]:
    for found in hollow_among(module, _is_suspect) if is_shipped(module) else ():
        known = next((each for each in module.named(found.qualified) if each.line == found.line), None)
        function = known and top_level(module).defined(known)
        answers = results_of(function) if function else []
        if not (known and function) or len(answers) != 1 or not set(found.traits) <= _QUIET:
            continue
        # A null, a text or an error may well say that there is no answer.
        passes = answers[0].kind != Kind.NULL and not strings(answers[0])
        is_owed = (passes and (found.holds_a_comment or _is_worked_out(known))) or _is_called(function)
        is_disowned = is_owed and found.outcome != BodyOutcome.ECHO and _disowns_its_arguments(known)
        what = _emptiness(_unwrapped(answers[0]), found.qualified) if _is_asked(known) else ""
        what = what or ("the same" if is_disowned else "")
        is_excused = Surroundings(module.path, list(TYPES.find(module)), frozenset()).is_excused(found)
        is_explained = found.holds_a_comment and GIVES_A_REASON.search(found.remarks)
        if what and not (is_excused or is_explained or is_meant_to_pretend(function.body, function)):
            message = f"{found.qualified} reads none of its arguments, and always answers {what}"
            yield fake(function.node, function, WARN_IF_NEW, message)


EMPTY_ANSWERS = Analysis(Fake, _find, eager=False)


@detector.on_run(HOLLOW_BODY, only_if=may_answer_with_nothing, reads_changed=[EMPTY_ANSWERS])
def judge_empty_answers(run: Run) -> Iterator[Check]:
    return checks_of_fakes(run, HOLLOW_BODY, EMPTY_ANSWERS, yields_to=[FAKED_PARTS])


def _is_suspect(function: Definition) -> bool:
    return _is_asked(function) or _disowns_its_arguments(function)


def _disowns_its_arguments(function: Definition) -> bool:
    """Whether it marks them all as unused, though no interface made it take them."""
    are_marked = bool(function.parameters) and all(each.name.startswith("_") for each in function.parameters)
    return are_marked and Modifier.OVERRIDE not in function.modifiers and not is_setting(name_words(function.name))


def _is_worked_out(function: Definition) -> bool:
    said = name_words(function.name)
    return verb(said) in CALCULATIONS | _LISTING | {"compare"} or is_action(said)


def _is_called(function: Function) -> bool:
    """Whether its own file asks it, and does not just pass it on as a callback."""
    lines = (function.module.lines[line - 1] for line in lines_with(function.module, [function.name.lower()]))
    return sum(f"{function.name}(" in line for line in lines) > 1


def _is_asked(function: Definition) -> bool:
    said = name_words(function.name)
    is_its_job = verb(said) in _COUNTING | {"fetch"} or is_a_keeper(function.qualified.rpartition(".")[0])
    is_demanded = Modifier.OVERRIDE in function.modifiers and not is_its_job
    is_asked = verb(said) in _COUNTING | _LISTING or _is_a_guard(said)
    return bool(function.parameters) and is_asked and not (is_demanded or is_setting(said))


def _is_a_guard(said: Sequence[str]) -> bool:
    return (verb(said) in CHECKS and bool(said[1:])) or not {"permission", "access", "authorized"}.isdisjoint(said)


def _emptiness(answer: Node, qualified: str) -> str:
    said = name_words(qualified)
    if _is_a_guard(said):
        return "yes" if (answer.kind, answer.text) == (Kind.BOOLEAN, "true") else ""
    kind = Kind.NUMBER if verb(said) in _COUNTING else Kind.LIST
    finds_none = answer.kind == Kind.NULL and verb(said) in GETTERS and is_a_keeper(qualified.rpartition(".")[0])
    return "with nothing" if (answer.kind == kind and is_blank(answer)) or makes_nothing(answer) or finds_none else ""


def _unwrapped(answer: Node) -> Node:
    """The list in `Ok([])`, and in `return [], nil`."""
    if answer.kind == Kind.CALL and last_name(answer) in ("Ok", "resolve") and answer.children[1:]:
        return answer.children[1]
    return answer.children[0] if answer.text == "tuple" and answer.children else answer
