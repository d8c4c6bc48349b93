"""A step that runs only if it is given a value, which no caller in the product gives."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from denominator.api import (
    Analysis,
    Check,
    Function,
    Kind,
    Location,
    Modifier,
    Module,
    Node,
    Pattern,
    Run,
    Usage,
    functions_of,
    last_name,
    top_level,
)
from denominator.shapes.confident_stub import detector
from denominator.shapes.confident_stub._discovery import is_api, is_offered
from denominator.shapes.confident_stub._edits import GATE, edits, may_add_gate
from denominator.shapes.confident_stub._needs import is_off, needed
from denominator.shapes.confident_stub._units import UNITS, Part, UnitSite

UNSUPPLIED = detector.rule(
    "never-supplied",
    summary="A new step waits for an optional argument or field that the product never passes.",
    why="Its tests pass the value and see it work, while in the product the step is always skipped.",
    remedy="Pass the value where the product calls the function or builds the object, or delete the step.",
    languages=("Python", "TypeScript", "Go"),
)


class Gate(NamedTuple):
    """The condition on `line` needs `name`, which a call of `callee` gives by that name or as the argument at `place`.

    If it `is_key`, that argument is an object that holds it. If it `is_field`, no constructor stores it.
    """

    line: int
    name: str
    declared_at: int
    callee: str
    place: int
    is_key: bool = False
    is_field: bool = False


def _find(module: Module) -> Iterator[Gate]:
    for function in functions_of(module, (at for at, line in enumerate(module.lines, 1) if GATE.match(line))):
        for node in function.nodes if not function.is_test_code else ():
            if node.kind == Kind.IF and node.children[2].kind == Kind.ABSENT:
                works = any(each.kind == Kind.CALL for each in node.children[1].walk())
                leaves = [each.kind for each in node.children[1].children] == [Kind.RETURN]
                for value in needed(node.children[0], works) if works or leaves else ():
                    yield from _sources(value, function, node.line)


GATES = Analysis(Gate, _find, eager=False)


def _sources(value: Node, function: Function, line: int) -> Iterator[Gate]:
    """Where a value is handed in: as a parameter, in an object of options, to a constructor, or as a record's field."""
    module, name = function.module, value.text
    root = value.children[0] if value.kind == Kind.MEMBER else value
    home = function.declaring(root.text)
    if home and root.text in home.parameters and (root is value or f"{name}?:" in module.code):
        yield from _parameter(home, root.text, name, line)
    for each in module.definitions if root is not value else ():
        is_own = function.is_own_object(root) and function.qualified.startswith(each.qualified.removesuffix(each.name))
        if is_own and Modifier.CONSTRUCTOR in each.modifiers and (built := top_level(module).defined(each)):
            yield from _parameter(built, name.lstrip("_"), name.lstrip("_"), line)
        for place, field in enumerate(each.fields):
            # A base or a tag may let a decoder fill the record.
            if field.name == name and field.type.line and is_off(field.value) and not each.bases:
                is_tagged = "`" in module.code.split("\n")[field.type.line - 1]
                yield from () if is_tagged else [Gate(line, name, field.type.line, each.name, place, is_field=True)]


def _parameter(function: Function, parameter: str, name: str, line: int) -> Iterator[Gate]:
    """If `name` is another than `parameter`, it is a key of that object."""
    definition, listed = function.definition, function.node.children[0]
    if definition and isinstance(listed, Pattern) and parameter not in function.assignments:
        callee = definition.owner if definition.owner and Modifier.CONSTRUCTOR in definition.modifiers else definition
        # A base class may call its subclass's public method.
        may_override = callee is definition and definition.owner and definition.owner.bases and callee.name[0] != "_"
        for slot in () if may_override else listed.slots():
            if slot.name == parameter and not slot.rest and (name != parameter or is_off(slot.default)):
                place = slot.steps[0] if isinstance(slot.steps[0], int) else len(listed.children)
                place -= len(listed.children) - len(function.parameters)
                yield Gate(line, name, definition.line, callee.name, place, name != parameter or len(slot.steps) > 1)


@detector.on_run(UNSUPPLIED, only_if=may_add_gate)
def judge_unsupplied(run: Run) -> Iterator[Check]:
    source, changed = run.source, run.once(edits)
    paths = (path for path in source.judged_paths(tests=False) if path in changed)
    for path in (path for path in paths if any(map(GATE.match, changed[path].added))):
        lines, added = source.text(path).split("\n"), changed[path].added
        new = [each for each in source.facts(GATES, path) if lines[each.line - 1].strip() in added]
        for gate in {(each.callee, each.name): each for each in reversed(new)}.values():
            if _is_withheld(run, path, gate) and not _is_old(run, gate):
                message = f"a step runs only if {gate.callee} is given {gate.name}, which the product never passes"
                yield UNSUPPLIED.warned(message, locations=[Location(path, at) for at in (gate.line, gate.declared_at)])


def _is_old(run: Run, gate: Gate) -> bool:
    paths = (path for path in run.once(edits) if any(run.source.references_before.in_file(path, gate.name)))
    return any(each.name == gate.name for path in paths for each in run.source.facts_before(GATES, path))


def _is_withheld(run: Run, path: str, gate: Gate) -> bool:
    """Whether the product calls it, never with the value, and leaves it to nobody else to call."""
    source, references, is_called = run.source, run.source.references, False
    site = next(
        (UnitSite(path, it) for it in source.facts(UNITS, path) if it.qualified and it.name == gate.callee), None
    )
    if not site or site.unit.is_found or is_api(source, site):
        return False
    is_type = site.unit.part == Part.TYPE
    for each in (it for it in references.to(site.defined, tests=False) if it.usage in (Usage.CALL, Usage.READ)):
        if not source.parses(each.path):
            return False
        nodes = top_level(source.module(each.path)).at(each.line).nodes
        calls = [it for it in nodes if it.kind == Kind.CALL and last_name(it) == gate.callee]
        calls = [it for it in calls if it.line <= each.line <= it.end_line]
        # A function that is handed on may be called with anything.
        if any(_gives(call, gate) for call in calls) or not (calls or (is_type and each.usage == Usage.READ)):
            return False
        is_called = is_called or bool(calls)
    mentions = (it for name in (gate.name, f"_{gate.name}") if is_type for it in references.named(name, tests=False))
    stores = sum(it.is_member and it.usage == Usage.WRITE for it in mentions)
    return is_called and stores <= (not gate.is_field) and not is_offered(source, site)


def _gives(call: Node, gate: Gate) -> bool:
    """A record that is made empty is filled later."""
    arguments = call.children[1:]
    placed = [each for each in arguments if each.kind != Kind.KEYWORD][gate.place : gate.place + 1]
    if (placed and not (gate.is_key and placed[0].kind == Kind.MAP)) or (gate.is_field and not arguments):
        return True
    parts = [*arguments, *(pair for each in placed for pair in each.children)]
    keys = (each.children[0] if each.kind == Kind.PAIR else each for each in parts)
    return any(each.kind == Kind.SPREAD or each.text == gate.name for each in keys)
