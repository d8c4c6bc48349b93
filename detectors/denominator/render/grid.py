"""A matrix as a Markdown table that shows its holes at a glance, whatever its size."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import ceil, prod
from operator import itemgetter

from denominator.model import Matrix, shortlist
from denominator.render.gaps import distinct_axes
from denominator.render.gfm import code, prose, table

_Band = tuple[str, ...]
"""The members that share a row or a column."""

_MOST_ROWS = 20
_MOST_COLUMNS = 10
_MOST_NAMED = 24
_NAMED_IN_A_ROW = 6
_MARKS_IN_A_ROW = 20
_LONGEST_LABEL = 40
_DONE, _PARTLY, _MISSING = "✅", "🟡", "❌"


def grid(matrix: Matrix) -> str:
    """The table and its legend. The matrix must be sound."""
    axes = distinct_axes(matrix)
    # In their order, which is that of their memory: a set of a million is several times slower to walk.
    holes = dict.fromkeys(matrix.holes)
    if len(axes) == 1:
        return _strip(matrix.axes[0][0], axes[0], {member for (member,) in holes})
    telling = sorted(range(len(axes)), key=lambda axis: -_unevenness(axis, axes[axis], holes))[:2]
    down, across = sorted(telling, key=lambda axis: (-len(axes[axis]), axis))
    counts = Counter(map(itemgetter(down, across), holes))
    rows = _bands(axes[down], counts, _MOST_ROWS)
    columns = _bands(axes[across], Counter({(b, a): count for (a, b), count in counts.items()}), _MOST_COLUMNS)
    row_of, column_of = ({member: at for at, band in enumerate(bands) for member in band} for bands in (rows, columns))
    lacking: Counter[tuple[int, int]] = Counter()
    for (member, other), count in counts.items():
        lacking[row_of[member], column_of[other]] += count
    depth = prod(len(members) for axis, members in enumerate(axes) if axis not in telling)
    body = []
    for y, row in enumerate(rows):
        cells = [_cell(lacking[y, x], len(row) * len(column) * depth) for x, column in enumerate(columns)]
        size = len(row) * len(axes[across]) * depth
        body.append([_label(row), *cells, f"{size - sum(lacking[y, x] for x in range(len(columns)))}/{size}"])
    names = [prose(name, _LONGEST_LABEL) for name, _ in matrix.axes]
    heading = [f"{names[down]} ↓ {names[across]} →", *map(_label, columns), "Done"]
    folded = shortlist((name for axis, name in enumerate(names) if axis not in telling), 6)
    drawn = table(heading, [":--", *[":-:"] * len(columns), "--:"], body)
    return _with_legend(drawn, f"each cell covers every {folded}" if folded else "")


def _unevenness(axis: int, members: Sequence[str], holes: Iterable[tuple[str, ...]]) -> float:
    """How much an axis says about where the holes are: nothing, if each member has as many."""
    counts = Counter(map(itemgetter(axis), holes))
    return len(members) * sum(count**2 for count in counts.values()) if len(members) > 1 else 0


def _bands(members: Sequence[str], counts: Counter[tuple[str, str]], most: int) -> list[_Band]:
    """A band for each member if they fit. Else members with the same holes share one, and the worst lead."""
    if len(members) <= most:
        return [(member,) for member in members]
    patterns: dict[str, dict[str, int]] = {member: {} for member in members}
    for (member, other), count in counts.items():
        patterns[member][other] = count
    alike: defaultdict[frozenset[tuple[str, int]], list[str]] = defaultdict(list)
    for member, pattern in patterns.items():
        alike[frozenset(pattern.items())].append(member)
    whole = [tuple(alike.pop(frozenset()))] if frozenset() in alike else []
    bands = sorted(map(tuple, alike.values()), key=lambda band: -sum(patterns[band[0]].values()))
    if len(bands) > (room := most - len(whole)):
        bands[room - 1 :] = [tuple(member for band in bands[room - 1 :] for member in band)]
    return bands + whole


def _strip(name: str, members: Sequence[str], missing: set[str]) -> str:
    """One axis: each member by name if they are few, else a mark for each, or for each few."""
    title = prose(name, _LONGEST_LABEL)
    if len(members) <= _MOST_NAMED:
        cells = [f"{_mark(member in missing, 1)} {_label((member,))}" for member in members]
        width = min(len(cells), _NAMED_IN_A_ROW)
        return _with_legend(table([title, *[""] * (width - 1)], [":--"] * width, _chunks(cells, width)), "")
    each = ceil(len(members) / (_MOST_ROWS * _MARKS_IN_A_ROW))
    body = [
        [
            f"{_label((row[0],))} to {_label((row[-1],))}" if len(row) > 1 else _label((row[0],)),
            "".join(_mark(len(missing.intersection(some)), len(some)) for some in _chunks(row, each)),
            f"{len(row) - len(missing.intersection(row))}/{len(row)}",
        ]
        for row in _chunks(members, each * _MARKS_IN_A_ROW)
    ]
    drawn = table([title, "", "Done"], [":--", ":--", "--:"], body)
    return _with_legend(drawn, f"each mark covers {each} members" if each > 1 else "")


def _chunks(items: Sequence[str], size: int) -> list[Sequence[str]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _label(band: _Band) -> str:
    named = band if len(band) <= 3 else band[:2]
    rest = f" and {len(band) - len(named)} more" if len(named) < len(band) else ""
    return ", ".join(code(member, _LONGEST_LABEL) for member in named) + rest


def _cell(lacking: int, size: int) -> str:
    mark = _mark(lacking, size)
    return f"{mark}&nbsp;{size - lacking}/{size}" if mark == _PARTLY else mark


def _mark(lacking: int, size: int) -> str:
    return _DONE if not lacking else _MISSING if lacking == size else _PARTLY


def _with_legend(drawn: str, remark: str) -> str:
    meanings = {_DONE: "done", _PARTLY: "partly done", _MISSING: "missing"}
    legend = [f"{mark} {meaning}" for mark, meaning in meanings.items() if mark in drawn]
    return f"{drawn}\n\n<sub>{' · '.join(filter(None, [*legend, remark]))}</sub>"
