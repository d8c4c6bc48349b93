"""Tests that read back only what they have just put in."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from denominator.api import (
    Assertion,
    Check,
    Claim,
    Definition,
    Flaw,
    FlawFinder,
    Kind,
    Module,
    Node,
    Run,
    Walk,
    assertions_in,
    is_alike,
    last_name,
    names,
    regex,
    vocabulary,
    walk_tests,
    words,
)
from denominator.shapes.verified_nothing import detector, no_code
from denominator.shapes.verified_nothing._triggers import changes_tests
from denominator.shapes.verified_nothing.no_code import OWN_VALUES

# To keep what it is given is the very thing that such a test is named for.
_ABOUT_KEEPING = regex(
    r"\b(?:creat|construct|init|instan|new\b|build|field|propert|attribut|member|stor|keep|hold|preserv|retain|carr"
    r"|accept|allow|valid|custom|default|set|get|access|expos|with\b|has\b|param|value|option|config|struct|type"
    r"|edge|boundar|unchanged|minim|maxim)"
)
_FILLERS = vocabulary("test should when then given that correct correctly returns true false success works case both")


def _find(module: Module) -> Iterator[Flaw]:
    walk = walk_tests(module)
    for test in walk.tests:
        if (line := _first_echo(test, walk)) and _promises_more(test) and not _runs_no_code(test, module):
            detail = "only reads back the values that it has just put in"
            yield Flaw(OWN_VALUES.code, line, detail, is_certain=False).of(test)


FLAWS = FlawFinder(_find, gives_way=True, only_new=True)


@detector.on_run(OWN_VALUES, reads_tests=True, only_if=changes_tests, reads_changed=[FLAWS])
def judge_echoes(run: Run) -> Iterator[Check]:
    return FLAWS.checks(run.source, {OWN_VALUES.code: OWN_VALUES})


def _runs_no_code(test: Definition, module: Module) -> bool:
    return any(test.line in each.owners for each in no_code.FLAWS.find(module))


def _promises_more(test: Definition) -> bool:
    """Whether its name speaks of things that its code never touches."""
    said = words(test.name)
    suite = test.qualified.removesuffix(test.name)
    touched = " ".join([suite, *(each.text for each in test.body.walk())]).lower()
    untouched = {word for word in said if len(word) > 3 and word[:5] not in touched} - _FILLERS
    return len(untouched) > 1 and not _ABOUT_KEEPING.search(" ".join(said))


def _first_echo(test: Definition, walk: Walk) -> int:
    """The line of its first assertion, if each reads a field that the test gave, and no code ran in between."""
    given: dict[tuple[str, ...], Node] = {}
    lines = []
    for each in walk.statements_of(test):
        node = each.node
        if each.assertion:
            if not _is_echo(each.assertion, given):
                return 0
            lines.append(each.assertion.line)
            continue
        if any(part.kind in (Kind.CALL, Kind.AWAIT) for part in node.walk()):
            given = {}
        if node.kind in (Kind.ASSIGN, Kind.DECLARE):
            given.update(_fields(node))
    return lines[0] if lines and len(lines) == len(list(assertions_in(test.body, walk.module))) else 0


def _fields(binding: Node) -> Iterator[tuple[tuple[str, ...], Node]]:
    target, value = binding.children[0], binding.children[-1]
    if target.kind == Kind.MEMBER and binding.text == "=":
        yield names(target), value
    elif target.kind == Kind.NAME and value.kind == Kind.CALL and last_name(value)[:1].isupper():
        yield from (
            ((target.text, each.text), each.children[0]) for each in value.children if each.kind == Kind.KEYWORD
        )


def _is_echo(found: Assertion, given: Mapping[tuple[str, ...], Node]) -> bool:
    if found.claim in (Claim.TRUTHY, Claim.FALSY) and found.operands:
        value = given.get(names(found.operands[0])) if found.operands[0].kind == Kind.MEMBER else None
        return value is not None and value.kind == Kind.BOOLEAN
    if found.claim != Claim.EQUAL or len(found.operands) != 2:
        return False
    return any(
        read.kind == Kind.MEMBER and names(read) in given and is_alike(given[names(read)], wanted)
        for read, wanted in (found.operands, found.operands[::-1])
    )
