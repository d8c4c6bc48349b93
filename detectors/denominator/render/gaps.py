"""What a matrix lacks, in few words: "all of ja and ko; tv/de 3–5"."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, groupby, product
from math import prod
from operator import itemgetter

from denominator.model import Matrix, shortlist

Gap = tuple[tuple[str, ...] | None, ...]
"""A block of holes: for each axis its members, or None for all of them."""

_Cell = tuple[str, ...]
_Rows = Mapping[_Cell, set[str]]
"""Holes by all their members but the last, so that a large matrix is handled a row at a time."""
_Block = tuple[frozenset[str], ...]
_HOLES_WORTH_A_SEARCH = 5_000
_LONGEST_NUMBER = 18


def find_gaps(matrix: Matrix) -> list[Gap]:
    """Blocks that together are exactly the holes: whole slices first, then the rest, largest first."""
    return _gaps_in(_rows(matrix), distinct_axes(matrix))


def describe_gaps(matrix: Matrix, most_gaps: int = 8, most_members: int = 8) -> str:
    """The holes in words. What does not fit is counted."""
    rows, axes = _rows(matrix), distinct_axes(matrix)
    gaps = _gaps_in(rows, axes)
    phrases = [_describe(gap, matrix, most_members) for gap in gaps[:most_gaps]]
    if len(gaps) > most_gaps:
        phrases.append(f"and {_count(rows) - _count_inside(gaps[:most_gaps], axes)} more")
    return "; ".join(phrases)


def is_sound(matrix: Matrix) -> bool:
    """Whether there are holes, and each lies on the axes. A plugin's matrix may not be so."""
    if not matrix.axes or set(map(len, matrix.holes)) != {len(matrix.axes)}:
        return False
    return all(
        set(members).issuperset(map(itemgetter(axis), matrix.holes)) for axis, (_, members) in enumerate(matrix.axes)
    )


def distinct_axes(matrix: Matrix) -> list[tuple[str, ...]]:
    return [tuple(dict.fromkeys(members)) for _, members in matrix.axes]


def _rows(matrix: Matrix) -> _Rows:
    rows: defaultdict[_Cell, set[str]] = defaultdict(set)
    last = itemgetter(-1)
    for head, holes in groupby(matrix.holes, itemgetter(slice(-1))):
        rows[head].update(map(last, holes))
    return rows


def _count(rows: _Rows) -> int:
    return sum(map(len, rows.values()))


def _gaps_in(rows: _Rows, axes: Sequence[tuple[str, ...]]) -> list[Gap]:
    size = prod(map(len, axes))
    if not rows:
        return []
    if _count(rows) == size:
        return [(None,) * len(axes)]
    gaps: list[Gap] = []
    rest = rows
    unsliced: list[int] = []
    for index, members in enumerate(axes):
        counts, whole = _count_by_member(rows, index, len(axes)), size // len(members)
        ordered = tuple(member for member in members if counts[member] == whole)
        unsliced.append(len(members) - len(ordered))
        if sliced := set(ordered):
            gaps.append(tuple(ordered if axis == index else None for axis in range(len(axes))))
            if index < len(axes) - 1:
                rest = {head: row for head, row in rest.items() if head[index] not in sliced}
            else:
                rest = {head: left for head, row in rest.items() if (left := row - sliced)}
    return gaps + _remaining_gaps(rest, axes, unsliced)


def _count_by_member(rows: _Rows, axis: int, dimensions: int) -> Counter[str]:
    if axis == dimensions - 1:
        return Counter(chain.from_iterable(rows.values()))
    counts: Counter[str] = Counter()
    for head, row in rows.items():
        counts[head[axis]] += len(row)
    return counts


def _remaining_gaps(rows: _Rows, axes: Sequence[tuple[str, ...]], unsliced: Sequence[int]) -> list[Gap]:
    if not rows:
        return []
    backwards = list(reversed(range(len(axes))))
    alone = {member: frozenset([member]) for member in set().union(*rows)}
    if _count(rows) <= _HOLES_WORTH_A_SEARCH:
        cells = [(*map(alone.__getitem__, head), frozenset([last])) for head, row in rows.items() for last in row]
        blocks = min((_merge(cells, backwards[turn:] + backwards[:turn]) for turn in range(len(axes))), key=len)
    else:
        blocks = _merge([(*map(alone.__getitem__, head), frozenset(row)) for head, row in rows.items()], backwards[1:])
    ranks = [{member: rank for rank, member in enumerate(members)} for members in axes]
    ranked = [
        [sorted(map(rank.__getitem__, side)) for side, rank in zip(block, ranks, strict=True)] for block in blocks
    ]
    ranked.sort(key=lambda block: (-prod(map(len, block)), block))

    def named(axis: int, side: list[int]) -> tuple[str, ...] | None:
        # A side that holds every member outside the whole slices may as well span the axis: those are holes too.
        spans_axis = len(side) == unsliced[axis] and len(side) > 1
        return None if spans_axis else tuple(axes[axis][rank] for rank in side)

    return [tuple(named(axis, side) for axis, side in enumerate(block)) for block in ranked]


def _merge(blocks: list[_Block], order: Sequence[int]) -> list[_Block]:
    """Along each axis in turn, join the blocks that are the same on all the others."""
    for axis in order:
        joined: defaultdict[_Block, list[str]] = defaultdict(list)
        for block in blocks:
            joined[block[:axis] + block[axis + 1 :]].extend(block[axis])
        blocks = [(*others[:axis], frozenset(members), *others[axis:]) for others, members in joined.items()]
    return blocks


def _count_inside(gaps: Sequence[Gap], axes: Sequence[tuple[str, ...]]) -> int:
    """The cells in any of the gaps, which may overlap. Cells are counted by the gaps that hold them, one bit each."""
    cells = Counter({(1 << len(gaps)) - 1: 1})
    for axis, members in enumerate(axes):
        spanning = sum(1 << number for number, gap in enumerate(gaps) if gap[axis] is None)
        holders = dict.fromkeys(members, spanning)
        for number, gap in enumerate(gaps):
            for member in gap[axis] or ():
                holders[member] |= 1 << number
        narrowed: Counter[int] = Counter()
        for (so_far, count), (here, times) in product(cells.items(), Counter(holders.values()).items()):
            if shared := so_far & here:
                narrowed[shared] += count * times
        cells = narrowed
    return cells.total()


def _describe(gap: Gap, matrix: Matrix, most: int) -> str:
    fixed = [(axis, side) for axis, side in enumerate(gap) if side is not None]
    if not fixed:
        return "every " + " × ".join(name for name, _ in matrix.axes)
    last_axis, last = fixed[-1]
    if len(fixed) == 1:
        label = f"{matrix.axes[last_axis][0]} " if _needs_label(last, last_axis, matrix) else ""
        terms = _terms(last, most)
        return f"{'all of ' if len(gap) > 1 else ''}{label}{shortlist(terms, len(terms))}"
    head = "/".join(_side(side, most) for side in gap[:last_axis])
    if last_axis < len(gap) - 1:
        return f"all of {head}/{_side(last, most)}"
    joint = " " if all(map(_is_number, last)) else ": " if len(last) > 1 else "/"
    return head + joint + ", ".join(_terms(last, most))


def _needs_label(members: Sequence[str], axis: int, matrix: Matrix) -> bool:
    """A bare number, or a name that two axes share, does not say which axis is meant."""
    elsewhere = {member for other, (_, names) in enumerate(matrix.axes) if other != axis for member in names}
    return all(map(_is_number, members)) or not elsewhere.isdisjoint(members)


def _side(members: Sequence[str] | None, most: int) -> str:
    if members is None:
        return "*"
    return members[0] if len(members) == 1 else "{" + ",".join(_terms(members, most)) + "}"


def _terms(members: Sequence[str], most: int) -> list[str]:
    """The members, with three or more numbers in a row as a range."""
    runs: list[list[str]] = []
    for member in members:
        if runs and _follows(member, runs[-1][-1]):
            runs[-1].append(member)
        else:
            runs.append([member])
    pieces = [piece for run in runs for piece in ([run] if len(run) > 2 else [[member] for member in run])]
    terms = [piece[0] if len(piece) == 1 else f"{piece[0]}–{piece[-1]}" for piece in pieces[:most]]
    left_out = sum(map(len, pieces[most:]))
    return [*terms, f"{left_out} more"] if left_out else terms


def _follows(member: str, previous: str) -> bool:
    return _is_number(previous) and member == str(int(previous) + 1).zfill(len(previous))


def _is_number(member: str) -> bool:
    return member.isascii() and member.isdigit() and len(member) <= _LONGEST_NUMBER
