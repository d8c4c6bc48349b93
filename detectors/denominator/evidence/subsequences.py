"""The length of the longest subsequence that two lists of lines share: exact, within a bound on work."""

from __future__ import annotations

import bisect
from collections import Counter, defaultdict

_BLOCK_LINES = 16384
_FEW_MATCHES = 4
_MOST_MATCHES = 2_000_000
_FIRST_SLACK = 256
# Work is counted in bits of a row, never timed, so that every machine gives the same answer.
_BITS_FOR_A_STEP = 2048
_MOST_BITS = 70 * 10**9


def common_length(old: list[bytes], new: list[bytes]) -> int | None:
    """None where very many repeating lines are in a very different order, which would take quadratic time."""
    head = _same_start(old, new)
    old, new = old[head:][::-1], new[head:][::-1]
    tail = _same_start(old, new)
    old, new = old[tail:], new[tail:]
    length = _longest_rising_run(old, new) if _is_sparse(old, new) else _longest_in_bands(old, new)
    return None if length is None else head + tail + length


def _same_start(old: list[bytes], new: list[bytes]) -> int:
    differing = (at for at, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(differing, min(len(old), len(new)))


def _is_sparse(old: list[bytes], new: list[bytes]) -> bool:
    most = min(_FEW_MATCHES * len(new), _MOST_MATCHES)
    return len(old) > _BLOCK_LINES and sum(map(Counter(old).__getitem__, new)) <= most


def _longest_rising_run(old: list[bytes], new: list[bytes]) -> int:
    """Hunt and Szymanski's length, which takes near-linear time where few lines repeat."""
    last: dict[bytes, int] = {}
    earlier = []
    for at, line in enumerate(old):
        earlier.append(last.get(line, -1))
        last[line] = at
    ends: list[int] = []
    for line in new:
        at = last.get(line, -1)
        while at >= 0:
            if not ends or at > ends[-1]:
                ends.append(at)
            else:
                ends[bisect.bisect_left(ends, at)] = at
            at = earlier[at]
    return len(ends)


def _longest_in_bands(old: list[bytes], new: list[bytes]) -> int | None:
    """As Ukkonen showed, a result is exact if it leaves out no more lines of the shorter list than the band's slack."""
    old, new = sorted((old, new), key=len)
    slack, left = _FIRST_SLACK, _MOST_BITS
    while (cost := _cost(len(old), len(new), slack)) <= left:
        left -= cost
        left_out = len(old) - _longest_in_band(old, new, slack)
        if left_out <= slack:
            return len(old) - left_out
        # A slack of `left_out` is sure to do, and a smaller one may.
        wider = left_out
        while wider > 2 * slack and _cost(len(old), len(new), wider) > left:
            wider -= wider // 8 + 1
        slack = wider
    return None


def _cost(shorter: int, longer: int, slack: int) -> int:
    width = longer - shorter + 2 * slack
    block = _block_lines(width)
    return shorter * min(block + width, longer) * (block + _BITS_FOR_A_STEP) // block


def _block_lines(width: int) -> int:
    return min(max(width, _BITS_FOR_A_STEP), _BLOCK_LINES)


def _longest_in_band(old: list[bytes], new: list[bytes], slack: int) -> int:
    """Hyyrö's bit-parallel length, for one block of `old` at a time, against the lines of the longer `new` near it."""
    ahead = len(new) - len(old) + slack
    size = _block_lines(ahead + slack)
    length, carries = 0, bytearray(len(new))
    for start in range(0, len(old), size):
        block = old[start : start + size]
        masks: dict[bytes, int] = defaultdict(int)
        for at, line in enumerate(block):
            masks[line] |= 1 << at
        row = full = (1 << len(block)) - 1
        first = max(start - slack, 0)
        for at, line in enumerate(new[first : start + size + ahead], first):
            if line in masks or carries[at]:
                matched = row & masks.get(line, 0)
                total = row + matched + 1 if carries[at] else row + matched
                carries[at] = total > full
                row = (total | (row ^ matched)) & full
        length += len(block) - row.bit_count()
    return length
