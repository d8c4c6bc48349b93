"""The names by which a file calls data made up, with where each is made and where it is used."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from denominator.api import (
    ABSENT,
    Analysis,
    Function,
    Kind,
    Module,
    Node,
    Pattern,
    Value,
    lines_with,
    origins_of,
    results_of,
    top_level,
    vocabulary,
    words,
)

MOCK = vocabulary("mock mocked")
FAKE = MOCK | vocabulary("fake dummy")
SAMPLE = vocabulary("sample demo placeholder synthetic simulated stub hardcoded")
MAKING = vocabulary("get generate create make build load fetch new")
NO_DATA = vocabulary("mode enabled flag rate size count text url path image id key name type config class prefix delay")
MOCK_MODULES = FAKE | {"mocks"}
_CUES = FAKE | SAMPLE
_SCRIPTS = vocabulary("scripts tools utils eval")
_TRIALS = vocabulary("verify validate validation debug smoke check")
# A product may deal in mock ones of these.
_REHEARSALS = vocabulary("exam exams interview interviews draft drafts trial trials")


class MockName(NamedTuple):
    """A name for made-up data, with the lines that make it and use it. `imported` is a module and a name in it."""

    name: str
    made: tuple[int, ...]
    uses: tuple[int, ...]
    imported: tuple[str, ...]


def home_of(module: str) -> str:
    """The last two names of an imported module, which say what it holds."""
    return " ".join(module.replace("/", ".").split(".")[-2:])


def cue_of(name: str) -> str:
    """`mock` for `generateMockRows` and `ordersMock`, and nothing for `isMock`, `mockMode` and `sampleRate`."""
    said = words(name)
    said = said[bool(said) and said[0] in MAKING :]
    if len(said) > 2 and said[0] in MOCK and said[-1] == "id":
        return said[0]
    if len(said) < 2 or said[-1] in NO_DATA or said[1] in _REHEARSALS:
        return "placeholders" if said == ("placeholders",) else ""
    return said[0] if said[0] in _CUES else said[-1] if said[-1] in MOCK and _is_plural(said[-2]) else ""


def is_a_trial(path: str) -> bool:
    """Whether it is a script that tries something out, and so needs something to try it on."""
    folder, _, name = path.rpartition("/")
    is_a_script = not folder or not _SCRIPTS.isdisjoint(words(folder))
    return "test" in words(name) or (is_a_script and not _TRIALS.isdisjoint(words(name)))


def reads_of(module: Module) -> dict[str, list[tuple[Node, Function]]]:
    """The uses of each such name, and of what is imported from a module that is so named."""
    from_mocks = {each.alias for each in module.imports if not MOCK_MODULES.isdisjoint(words(home_of(each.module)))}
    found: dict[str, list[tuple[Node, Function]]] = {}
    for function in _holding(module, [*_CUES, *(name.lower() for name in from_mocks if name)]):
        for name, nodes in function.uses.items():
            if cue_of(name) or name in from_mocks:
                found.setdefault(name, []).extend((each, function) for each in nodes if _is_read(each, function))
        declared = function.node.children[0] if function.callable else ABSENT
        for slot in declared.slots() if isinstance(declared, Pattern) else ():
            if slot.default.kind == Kind.NAME and (cue_of(slot.default.text) or slot.default.text in from_mocks):
                found.setdefault(slot.default.text, []).append((slot.default, function))
    return found


def value_named(name: str, function: Function) -> tuple[Node, list[Value]]:
    """What defines a name in this file, and what it holds or returns."""
    home = function.declaring(name)
    if home is None:
        known = [each for each in function.module.definitions if each.name == name]
        helper = function.top.defined(known[0]) if known else None
    else:
        helper = function.helper(Node(Kind.NAME, name, 0, 0))
    if helper:
        return helper.node, [origins_of(each, helper) for each in results_of(helper)]
    if home and name in home.assignments:
        return home.assignments[name][0].statement, [origins_of(Node(Kind.NAME, name, 0, 0), home)]
    for each in function.top.mentioning(name):
        for member in each.uses.get(name, ()):
            if (given := each.above(member)).kind == Kind.ASSIGN and given.children[0] is member:
                return given, [origins_of(given.children[-1], each)]
    return ABSENT, []


def _find(module: Module) -> Iterator[MockName]:
    top = top_level(module)
    holds_mocks = not MOCK_MODULES.isdisjoint(words(" ".join(module.path.split("/")[-2:])))
    defined = (*top.assignments, *(each.name for each in module.definitions))
    offered = (name for name in defined if holds_mocks or cue_of(name))
    every: dict[str, list[tuple[Node, Function]]] = {name: [] for name in offered}
    for name, reads in (every | reads_of(module)).items():
        made: list[int] = []
        for function in dict.fromkeys(each for _, each in reads) or [top]:
            definition, values = value_named(name, function)
            parts = (each for value in values for each in (*value.literals, *value.chances) if each.children)
            made += [] if definition is ABSENT else [definition.line, *[each.line for each in parts][:1]]
        imported = next(((each.module, each.name) for each in module.imports if each.alias == name), ())
        yield MockName(name, tuple(dict.fromkeys(made)), tuple(sorted({node.line for node, _ in reads})), imported)


MOCK_NAMES = Analysis(MockName, _find, eager=False)


def _is_plural(word: str) -> bool:
    return word.endswith("s") and word not in ("is", "as", "has", "was", "uses")


def _holding(module: Module, cues: Sequence[str]) -> list[Function]:
    top = top_level(module)
    return list(dict.fromkeys(each for line in lines_with(module, cues) for each in top.holding(line)))


def _is_read(node: Node, function: Function) -> bool:
    holder, home = function.above(node), function.declaring(node.text)
    is_target = holder.kind in (Kind.ASSIGN, Kind.DECLARE) and holder.children[-1] is not node
    is_parameter = node.kind == Kind.NAME and home is not None and node.text in home.parameters
    return not (is_target or is_parameter or holder.kind in (Kind.LAMBDA, Kind.IMPORT))
