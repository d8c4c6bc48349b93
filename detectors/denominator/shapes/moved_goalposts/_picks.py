"""Options that pick tests by name or mark, read as logic, so that a wider pick can be told from a narrower one."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from denominator.api import Restriction, regex, vocabulary

_LEAVES_OUT = regex(r"skip|invert|exclude|deselect|^pytest_", re.IGNORECASE)
_BY_MARK = regex(r"^-m$|groups|tags|categories", re.IGNORECASE)
_ADD_UP = vocabulary(
    "--tests --filter -only-testing --test-name-pattern -E grep includeTags python_functions python_classes"
)
_TOKEN = regex(r"\b(?:and|or|not)(?![^\s(])|[&|!,()]|[^\s&|!,()]+(?:\([^()]*\))?")
_OPERATORS = {"&": "and", "|": "or", ",": "or", "!": "not"} | {each: each for each in ("and", "or", "not", "(", ")")}
_ONE_GROUP = regex(r"([^()|]*)\((?:\?:|(?!\?))([^()]*)\)((?![*+?{])[^()|]*)")
_DEEPEST = 6


class Term(NamedTuple):
    """The tests that have a name or a mark or, unless `holds`, those that do not."""

    text: str
    holds: bool = True


class Group(NamedTuple):
    """The tests that meet all of `parts`, or else any."""

    needs_all: bool
    parts: frozenset[Pick]


Pick = Term | Group


def picks_of(restrictions: Iterable[Restriction]) -> list[tuple[Sequence[Restriction], Pick]]:
    """What a test must meet, each with the options that say so. Some options add up when they are repeated."""
    sources: dict[object, list[Restriction]] = {}
    for each in restrictions:
        is_operand = each.option == each.value and not each.option.startswith(("-", "pytest_"))
        sources.setdefault("" if is_operand else each.option if each.option in _ADD_UP else each, []).append(each)
    return [(options, _group(map(_pick, options), needs_all=False)) for options in sources.values()]


def all_of(picks: Iterable[Pick]) -> Pick:
    return _group(picks, needs_all=True)


def conditions_of(pick: Pick) -> Iterable[Pick]:
    return pick.parts if isinstance(pick, Group) and pick.needs_all else [pick]


def terms_of(pick: Pick) -> set[str]:
    return {pick.text} if isinstance(pick, Term) else set().union(*map(terms_of, pick.parts))


def takes_in(wide: Pick, narrow: Pick) -> bool:
    """Whether every test of `narrow` is sure to be one of `wide`."""
    if isinstance(wide, Group) and wide.needs_all:
        return all(takes_in(part, narrow) for part in wide.parts)
    if isinstance(narrow, Group) and not narrow.needs_all:
        return all(takes_in(wide, part) for part in narrow.parts)
    ours, theirs = (each.parts if isinstance(each, Group) else frozenset() for each in (wide, narrow))
    if wide == narrow or narrow in ours or wide in theirs:
        return True
    return any(takes_in(part, narrow) for part in ours) or any(takes_in(wide, part) for part in theirs)


def _pick(restriction: Restriction) -> Pick:
    option, value = restriction.option, restriction.value
    is_by_mark = bool(_BY_MARK.search(option))
    kind = "mark " if is_by_mark else "name "
    if is_by_mark or option in ("-k", "-E"):
        pick = _expression(kind, value)
    elif option == "-Dtest":
        names = [name.strip() for name in value.split(",")]
        wanted = [Term(kind + name) for name in names if not name.startswith("!")]
        unwanted = [Term(kind + name[1:], holds=False) for name in names if name.startswith("!")]
        pick = all_of([*unwanted, _group(wanted, needs_all=False)] if wanted else unwanted)
    else:
        pick = _group((Term(kind + each) for each in _alternatives(value)), needs_all=False)
    return _negated(pick) if _LEAVES_OUT.search(option) and option != value else pick


def _expression(kind: str, text: str) -> Pick:
    """One that does not parse, or is nested too deeply to compare in good time, is only the same as itself."""

    def read(node: ast.expr, depth: int) -> Pick:
        match node:
            case ast.BoolOp(op, values) if depth < _DEEPEST:
                return _group((read(each, depth + 1) for each in values), needs_all=isinstance(op, ast.And))
            case ast.UnaryOp(_, operand):
                return _negated(read(operand, depth))
            case ast.Name(name):
                return Term(kind + tokens[int(name[1:])])
        raise SyntaxError

    tokens = _TOKEN.findall(text)
    python = " ".join(_OPERATORS.get(token, f"_{index}") for index, token in enumerate(tokens))
    try:
        return read(ast.parse(python, mode="eval").body, 0)
    except (SyntaxError, RecursionError, MemoryError):
        return Term(kind + text)


def _alternatives(expression: str) -> Iterator[str]:
    """`^(a|b)$|c` as `^a$`, `^b$` and `c`. Inside a look-ahead, one more alternative may match less."""
    depth, start = 0, 0
    for mark in re.finditer(r"\\.|[()|]|\Z", expression):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if not mark[0] or (mark[0] == "|" and not depth):
            piece, start = expression[start : mark.start()], mark.end()
            group = _ONE_GROUP.fullmatch(piece)
            yield from (group[1] + each + group[3] for each in group[2].split("|")) if group else [piece]


def _negated(pick: Pick) -> Pick:
    if isinstance(pick, Term):
        return Term(pick.text, not pick.holds)
    return Group(not pick.needs_all, frozenset(map(_negated, pick.parts)))


def _group(picks: Iterable[Pick], *, needs_all: bool) -> Pick:
    parts: set[Pick] = set()
    for each in picks:
        parts.update(each.parts if isinstance(each, Group) and each.needs_all == needs_all else [each])
    return parts.pop() if len(parts) == 1 else Group(needs_all, frozenset(parts))
