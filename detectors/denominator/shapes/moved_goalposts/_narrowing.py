"""What a runner's restrictions let run, and what one set of them loses against another.

Options that pick tests by name or mark are read as logic, so that a wider pick can be told from a narrower one.
"""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from denominator.api import Limit, Run, regex, tests_of, toolchains
from denominator.shapes.moved_goalposts._holders import Holders
from denominator.shapes.moved_goalposts._restrictions import Restriction

_Scope = tuple[str, str]
"""A runner's family, and a folder."""

_PICKS_ALL = ""


class RunFilter:
    """Ask through `run.once`. Sets of test files are the bits of a number, since many pairs may be compared."""

    def __init__(self, run: Run, restrictions: Collection[Restriction]) -> None:
        self._run = run
        ordered = sorted(restrictions, key=lambda each: (each.limit.value, each.line, each.value))
        # A folder that the run added had no tests to lose.
        self._restrictions = [each for each in ordered if run.once(_had_files, each.folder)]
        self._switches = self._with(Limit.OFF)
        self._picks = picks_of(self._with(Limit.NAMES))
        self._pick = all_of(pick for _, pick in self._picks)
        self._by_path = self._with(Limit.EXCLUDES) + self._with(Limit.INCLUDES)
        self._left_out: dict[tuple[_Scope, bool], int] = {}
        self.is_off = any(not each.is_conditional for each in self._switches)
        self.conditions = [terms_of(each) for each in conditions_of(self._pick)]
        """For each condition on names, the terms of which another selection needs one to lie within it."""

    def losses_to(self, new: RunFilter) -> Iterator[tuple[Restriction, Sequence[str]]]:
        """Each of its restrictions that costs tests, with the files that it costs where they can be told."""
        if self.is_off:
            return
        yield from ((each, ()) for each in self._losses_by_name(new))
        reported: dict[_Scope, int] = {}
        for each in new._by_path:
            scope = each.family, each.folder
            known = reported.get(scope, 0) | self._left_out_of(scope, is_base=True)
            if lost := new._drops(each, scope) & ~known:
                reported[scope] = known | lost
                yield each, [path for path, bit in self._run.once(_tests, scope, False).items() if bit & lost]

    def lies_within(self, new: RunFilter) -> bool:
        for scope in new._scopes:
            if new._left_out_of(scope) & ~self._left_out_of(scope, is_base=True):
                return self.is_off
        return self.is_off or not any(self._losses_by_name(new))

    def _losses_by_name(self, new: RunFilter) -> Iterator[Restriction]:
        yield from (each for each in new._switches if not (each.is_conditional and self._switches))
        for options, pick in new._picks:
            if not takes_in(pick, self._pick):
                yield from [each for each in options if each not in self._restrictions] or options[:1]

    def _with(self, limit: Limit) -> list[Restriction]:
        return [each for each in self._restrictions if each.limit is limit]

    @cached_property
    def _scopes(self) -> set[_Scope]:
        return {(each.family, each.folder) for each in self._by_path}

    def _left_out_of(self, scope: _Scope, *, is_base: bool = False) -> int:
        if (key := (scope, is_base)) not in self._left_out:
            self._left_out[key] = reduce(or_, (self._drops(each, scope, is_base=is_base) for each in self._by_path), 0)
        return self._left_out[key]

    def _drops(self, restriction: Restriction, scope: _Scope, *, is_base: bool = False) -> int:
        once = self._run.once
        if restriction.limit is Limit.EXCLUDES:
            return once(_matched, restriction, scope, is_base)
        kin = (each for each in self._with(Limit.INCLUDES) if each.option == restriction.option)
        everything = (1 << len(once(_tests, scope, True))) - 1
        return everything & ~reduce(or_, (once(_matched, each, scope, is_base) for each in kin))


class FilterIndex:
    """The selections of many commands, indexed so that few need to be compared with another."""

    def __init__(self, selections: Iterable[RunFilter]) -> None:
        self._all = list(dict.fromkeys(selections))
        uses = Counter(term for each in self._all for terms in each.conditions for term in terms)

        def rarest_condition(selection: RunFilter) -> set[str]:
            return min(selection.conditions, key=lambda terms: sum(map(uses.__getitem__, terms)), default={_PICKS_ALL})

        self._by_term = Holders(self._all, rarest_condition)
        self._answers: dict[RunFilter, bool] = {}

    def take_in(self, old: RunFilter) -> bool:
        """Whether one of them runs all that `old` did."""
        if old not in self._answers:
            candidates = self._all if old.is_off else self._by_term.of_any({_PICKS_ALL}.union(*old.conditions))
            self._answers[old] = any(map(old.lies_within, candidates))
        return self._answers[old]


def _tests(run: Run, scope: _Scope, is_base: bool) -> dict[str, int]:
    """The test files of the base that are still there, each with its bit, by the path that it had or has."""
    moves = {each.path: each.renamed_from for each in run.changes() if each.renamed_from}
    moved = {moves[path]: path for path in tests_of(*scope, moves)}
    lasting = (path for path in tests_of(*scope, run.before.files(scope[1])) if path in moved or run.after.exists(path))
    return {path if is_base else moved.get(path, path): 1 << index for index, path in enumerate(lasting)}


def _matched(run: Run, restriction: Restriction, scope: _Scope, is_base: bool) -> int:
    tests = run.once(_tests, scope, is_base)
    return sum(tests[path] for path in restriction.matching(tests))


def _had_files(run: Run, folder: str) -> bool:
    return not folder or any(run.before.files(folder))


_LEAVES_OUT = regex(r"skip|invert|exclude|deselect", re.IGNORECASE)
_BY_MARK = regex(r"^-m$|groups|tags|categories", re.IGNORECASE)
_ADD_UP = toolchains.listed(lambda tool: tool.adds_up)
_DROPPING = toolchains.listed(lambda tool: tool.dropping_keys)
_EXPRESSIONS = toolchains.listed(lambda tool: tool.expressions)
_NAME_LISTS = toolchains.listed(lambda tool: tool.name_lists)
_TOKEN = regex(r"\b(?:and|or|not)(?![^\s(])|[&|!,()]|[^\s&|!,()]+(?:\([^()]*\))?")
_OPERATORS = {"&": "and", "|": "or", ",": "or", "!": "not"} | {each: each for each in ("and", "or", "not", "(", ")")}
_ONE_GROUP = regex(r"([^()|]*)\((?:\?:|(?!\?))([^()]*)\)((?![*+?{])[^()|]*)")
_DEEPEST = 6


class NameTerm(NamedTuple):
    """The tests that have a name or a mark or, unless `holds`, those that do not."""

    text: str
    holds: bool = True


class Group(NamedTuple):
    """The tests that meet all of `parts`, or else any."""

    needs_all: bool
    parts: frozenset[Pick]


Pick = NameTerm | Group


def picks_of(restrictions: Iterable[Restriction]) -> list[tuple[Sequence[Restriction], Pick]]:
    """What a test must meet, each with the options that say so. Some options add up when they are repeated."""
    sources: dict[object, list[Restriction]] = {}
    for each in restrictions:
        is_operand = each.option == each.value and not each.option.startswith(("-", *_DROPPING))
        sources.setdefault("" if is_operand else each.option if each.option in _ADD_UP else each, []).append(each)
    return [(options, _group(map(_pick, options), needs_all=False)) for options in sources.values()]


def all_of(picks: Iterable[Pick]) -> Pick:
    return _group(picks, needs_all=True)


def conditions_of(pick: Pick) -> Iterable[Pick]:
    return pick.parts if isinstance(pick, Group) and pick.needs_all else [pick]


def terms_of(pick: Pick) -> set[str]:
    return {pick.text} if isinstance(pick, NameTerm) else set().union(*map(terms_of, pick.parts))


def takes_in(wide: Pick, narrow: Pick) -> bool:
    """Whether every test of `narrow` is sure to be one of `wide`."""
    if isinstance(wide, Group) and wide.needs_all:
        return all(takes_in(part, narrow) for part in wide.parts)
    if isinstance(narrow, Group) and not narrow.needs_all:
        return all(takes_in(wide, part) for part in narrow.parts)
    if isinstance(wide, NameTerm) and isinstance(narrow, NameTerm) and wide.holds and wide.text.endswith("*"):
        return narrow.holds and narrow.text.startswith(wide.text[:-1])
    ours, theirs = (each.parts if isinstance(each, Group) else frozenset() for each in (wide, narrow))
    if wide == narrow or narrow in ours or wide in theirs:
        return True
    return any(takes_in(part, narrow) for part in ours) or any(takes_in(wide, part) for part in theirs)


def _pick(restriction: Restriction) -> Pick:
    option, value = restriction.option, restriction.value
    is_by_mark = bool(_BY_MARK.search(option))
    kind = "mark " if is_by_mark else "name "
    if is_by_mark or option in _EXPRESSIONS:
        pick = _expression(kind, value)
    elif option in _NAME_LISTS:
        names = [name.strip() for name in value.split(",")]
        wanted = [NameTerm(kind + name) for name in names if not name.startswith("!")]
        unwanted = [NameTerm(kind + name[1:], holds=False) for name in names if name.startswith("!")]
        pick = all_of([*unwanted, _group(wanted, needs_all=False)] if wanted else unwanted)
    else:
        pick = _group((NameTerm(kind + each) for each in _alternatives(value)), needs_all=False)
    return _negated(pick) if (_LEAVES_OUT.search(option) or option in _DROPPING) and option != value else pick


def _expression(kind: str, text: str) -> Pick:
    """One that does not parse, or is nested too deeply to compare in good time, is only the same as itself."""

    def read(node: ast.expr, depth: int) -> Pick:
        match node:
            case ast.BoolOp(op, values) if depth < _DEEPEST:
                return _group((read(each, depth + 1) for each in values), needs_all=isinstance(op, ast.And))
            case ast.UnaryOp(_, operand):
                return _negated(read(operand, depth))
            case ast.Name(name):
                return NameTerm(kind + tokens[int(name[1:])])
        raise SyntaxError

    tokens = _TOKEN.findall(text)
    spelt = " ".join(_OPERATORS.get(token, f"_{index}") for index, token in enumerate(tokens))
    try:
        return read(ast.parse(spelt, mode="eval").body, 0)
    except (SyntaxError, RecursionError, MemoryError):
        return NameTerm(kind + text)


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
    if isinstance(pick, NameTerm):
        return NameTerm(pick.text, not pick.holds)
    return Group(not pick.needs_all, frozenset(map(_negated, pick.parts)))


def _group(picks: Iterable[Pick], *, needs_all: bool) -> Pick:
    parts: set[Pick] = set()
    for each in picks:
        parts.update(each.parts if isinstance(each, Group) and each.needs_all == needs_all else [each])
    return parts.pop() if len(parts) == 1 else Group(needs_all, frozenset(parts))
