"""An outline of each test and what it asserts, for comparing two versions of it."""

from __future__ import annotations

import contextlib
import re
from bisect import bisect_left, bisect_right
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from denominator.source.analyses.fingerprints import digest
from denominator.source.analysis import Analysis
from denominator.source.assertions import Assertion, assertions_in
from denominator.source.module import Definition, Modifier, Module
from denominator.source.skips import Skip, skip_of
from denominator.source.syntax import Kind, Node, last_name
from denominator.source.words import vocabulary, words


class Demand(NamedTuple):
    """One assertion. Its operands are spelt so that an expression's spelling holds those of its parts.

    `subjects` are the operands that are computed, and `constants` the rest. `sources` are the calls that the
    operands' variables were assigned, and the operands with their optionals not yet unwrapped. `tolerance` is 0 for
    an exact one.
    """

    line: int
    claim: str
    name: str
    negated: bool
    subjects: tuple[str, ...]
    constants: tuple[str, ...]
    sources: tuple[str, ...]
    terms: tuple[str, ...]
    tolerance: float


class Outline(NamedTuple):
    """A function of test code. `terms` are its names and literals, and `cases` those of each row of its tables.

    `remarked` are the names of several words, which cannot be prose, in its comments. `catches` has an item for each
    handler of errors: the line on which it fails the test outright, or 0.
    """

    qualified: str
    name: str
    line: int
    is_test: bool
    digest: str
    skipped: int
    skip_line: int
    calls: tuple[str, ...]
    terms: tuple[str, ...]
    cases: tuple[tuple[str, ...], ...]
    packed_demands: tuple[tuple[Any, ...], ...]
    remarked: tuple[str, ...]
    catches: tuple[int, ...]

    @property
    def demands(self) -> list[Demand]:
        return [Demand(*each) for each in self.packed_demands]


class Declarations(NamedTuple):
    """One for each file that parses: the names that it declares, and whether the parser read all of it.

    `top_names` stand on their own, and `member_names` belong to a type. Neither has what is inside a function.
    """

    names: tuple[str, ...]
    is_whole: bool
    top_names: tuple[str, ...]
    member_names: tuple[str, ...]


def _outlines(module: Module) -> Iterator[Outline]:
    if not module.is_test and not any(Modifier.TEST in each.modifiers for each in module.definitions):
        return
    testing = module.testing
    variables = {each.name: each.value for each in module.variables}
    skips: dict[Definition | None, Skip] = {None: testing.skip_of_file(module) if testing.skip_of_file else Skip()}
    for each in module.definitions:
        skips[each] = max(skip_of(each, module), skips.get(each.owner, skips[None]))
        is_test = Modifier.TEST in each.modifiers and not (
            testing.is_uncollected and testing.is_uncollected(each, module)
        )
        is_helper = module.is_test or Modifier.TEST_ONLY in each.modifiers
        if not each.is_type and (is_test or (is_helper and (each.owner is None or each.owner.is_type))):
            nodes = list(each.body.walk())
            local = {n.children[0].text: n.children[-1] for n in nodes if n.kind in (Kind.ASSIGN, Kind.DECLARE)}
            rows = list(_rows(each, nodes, ChainMap(local, variables)))
            demands = [_demand(found, local, testing.unwraps) for found in _assertions(each, nodes, module)]
            yield Outline(
                each.qualified,
                each.name,
                each.line,
                is_test,
                digest(each.body),
                *skips[each],
                calls=tuple(sorted({last_name(node) for node in nodes if node.kind == Kind.CALL})),
                terms=_terms([*nodes, *(node for row in rows for node in row.walk())]),
                cases=tuple(tuple(node.text for node in row.walk() if node.kind in _TERMS) for row in rows),
                packed_demands=tuple(map(tuple, demands)),
                remarked=_remarked(each, module),
                catches=tuple(_failing_line(node, demands) for node in nodes if node.kind == Kind.CATCH),
            )


def _declarations(module: Module) -> Iterator[Declarations]:
    top = {each.name for each in module.variables}
    members: set[str] = set()
    local: set[str] = set()
    for each in module.definitions:
        (local if each.is_local else top if each.qualified == each.name else members).add(each.name)
        (local if each.is_local else members).update(field.name for field in each.fields)
    names = tuple(sorted(top | members | local))
    yield Declarations(names, not module.unread, tuple(sorted(top)), tuple(sorted(members)))


OUTLINES = Analysis(Outline, _outlines, eager=False)
"""The tests and their helpers, in a form that can be compared with the base."""
DECLARATIONS = Analysis(Declarations, _declarations, eager=False)
"""The names that each file declares."""

_TERMS = frozenset({Kind.NAME, Kind.MEMBER, Kind.KEYWORD, Kind.STRING, Kind.NUMBER, Kind.BOOLEAN})
_COMPUTED = frozenset({Kind.NAME, Kind.CALL})
_CALLS = (Kind.CALL, Kind.AWAIT)
_LINKS = (Kind.MEMBER, Kind.INDEX, *_CALLS)
_TABLES = vocabulary("parametrize each for expand ValueSource CsvSource Test case test_case TestCase")
_MARGINS = vocabulary("abs rel delta atol rtol abs_tol rel_tol accuracy epsilon tolerance")
_MARGIN_LAST = vocabulary("assertEquals assertArrayEquals InDelta InEpsilon closeTo within offset isWithin plusOrMinus")
_DIGITS_LAST = vocabulary("toBeCloseTo assertAlmostEqual")


def _terms(nodes: Iterable[Node]) -> tuple[str, ...]:
    return tuple(sorted({node.text for node in nodes if node.kind in _TERMS}))


def _remarked(test: Definition, module: Module) -> tuple[str, ...]:
    start = bisect_left(module.comments, test.first_line, key=lambda each: each.line)
    end = bisect_right(module.comments, test.end_line, key=lambda each: each.line)
    said = " ".join([test.doc, *(each.text for each in module.comments[start:end])])
    return tuple(sorted({name for name in re.findall(r"\w+", said) if len(words(name)) > 1}))


def _failing_line(catch: Node, demands: Iterable[Demand]) -> int:
    failures = (each.line for each in demands if each.name in ("fail", "XCTFail"))
    return next((line for line in failures if catch.line <= line <= catch.end_line), 0)


def _rows(test: Definition, nodes: list[Node], variables: Mapping[str, Node]) -> Iterator[Node]:
    """The cases that marks supply, and the items of the lists that the body loops over."""
    sources = [each.children[1] for each in nodes if each.kind == Kind.LOOP]
    for mark in test.decorators:
        if mark.kind == Kind.CALL and last_name(mark) in _TABLES:
            if last_name(mark) in ("case", "test_case"):
                yield mark
            sources += mark.children[2:3] if last_name(mark) == "parametrize" else mark.children[1:]
    for source in sources:
        table = source.children[0] if source.kind == Kind.KEYWORD else source
        if table.kind == Kind.NAME and table.text in variables:
            table = variables[table.text]
        elif test.owner and _is_own(table, test):
            table = next((each.value for each in test.owner.fields if each.name == table.text), table)
        if table.kind in (Kind.LIST, Kind.MAP):
            yield from table.children
        elif table.kind == Kind.CALL and last_name(table) in ("listOf", "of", "asList", "vec"):
            yield from table.children[1:]


def _is_own(table: Node, test: Definition) -> bool:
    """Whether this may name a field of the test's suite."""
    holders = ("Self", test.receiver, test.owner and test.owner.name)
    return table.kind == Kind.NAME or (table.kind == Kind.MEMBER and table.children[0].text in holders)


def _assertions(test: Definition, nodes: list[Node], module: Module) -> Iterable[Assertion]:
    found, as_meant = assertions_in(test.body, module), module.testing.as_meant
    if as_meant is None:
        return found
    statements = {each for node in nodes if node.kind == Kind.BLOCK for each in node.children}
    return (as_meant(each, each.node in statements, module) for each in found)


def _demand(found: Assertion, local: Mapping[str, Node], unwraps: frozenset[str] | None) -> Demand:
    subjects: list[str] = []
    constants: list[str] = []
    for operand in found.operands:
        is_computed = any(node.kind in _COMPUTED for node in operand.walk()) and last_name(operand) != "approx"
        (subjects if is_computed else constants).append(_spelling(operand))
    terms = _terms(node for operand in found.operands for node in operand.walk())
    sources = tuple(_spelling(local[name]) for name in terms if name in local and local[name].kind in _CALLS)
    if unwraps:
        sources += tuple(filter(None, (_before_unwrapping(operand, local, unwraps) for operand in found.operands)))
    tolerance = 0.0
    with contextlib.suppress(ValueError, OverflowError):
        tolerance = max(_tolerances(found), default=0.0)
    return Demand(
        found.line, found.claim, found.name, found.negated, tuple(subjects), tuple(constants), sources, terms, tolerance
    )


def _spelling(root: Node) -> str:
    return "".join(f"<{node.text or node.kind}/{len(node.children)}>" for node in root.walk())


def _before_unwrapping(operand: Node, local: Mapping[str, Node], unwraps: frozenset[str]) -> str:
    """The spelling of `cart.last.price` for `last.price` after `last = #require(cart.last)`. Empty if none is used."""
    links: list[Node] = []
    unwrapped: set[Node] = set()
    while True:
        call = local.get(operand.text, operand) if operand.kind == Kind.NAME else operand
        if call.kind == Kind.CALL and len(call.children) > 1 and last_name(call) in unwraps and call not in unwrapped:
            unwrapped.add(call)
            operand = call.children[1]
        elif operand.kind in _LINKS:
            links.append(operand)
            operand = operand.children[0]
        else:
            break
    for link in reversed(links) if unwrapped else ():
        operand = Node(link.kind, link.text, link.line, link.end_line, [operand, *link.children[1:]])
    return _spelling(operand) if unwrapped else ""


def _tolerances(found: Assertion) -> Iterator[float]:
    operands = found.operands
    if found.name in ("<", "<=") and last_name(operands[0]).lower() in ("abs", "fabs"):
        yield _figure(operands[-1])
    for node in found.node.walk(closed=(Kind.BLOCK,)):
        name = last_name(node) if node.kind == Kind.CALL else node.text
        if node.kind == Kind.KEYWORD and name in _MARGINS:
            yield _figure(node.children[0])
        elif node.kind == Kind.KEYWORD and name in ("places", "decimal"):
            yield 10 ** -_figure(node.children[0])
        elif node.kind == Kind.CALL and name in _DIGITS_LAST:
            given = node.children[2 if name == "toBeCloseTo" else 3 :]
            digits = _figure(given[0]) if given and given[0].kind == Kind.NUMBER else 2 if name == "toBeCloseTo" else 7
            if not any(each.text == "places" for each in given):
                yield 10.0**-digits
        elif node.kind == Kind.CALL and name in _MARGIN_LAST:
            is_plain = name.startswith("assert") and (len(node.children) < 4 or node.children[1].kind == Kind.STRING)
            if not is_plain and node.children[-1].kind == Kind.NUMBER:
                yield _figure(node.children[-1])


def _figure(node: Node) -> float:
    """Raises `ValueError` for anything but a number."""
    return float(node.text.removesuffix("f32").removesuffix("f64").rstrip("fFdDL_"))
