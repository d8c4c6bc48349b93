"""Keeps what commands printed, within bounds for each and for all."""

from __future__ import annotations

import sys
from collections import deque

from denominator import limits
from denominator.evidence.formats.text import without_colour
from denominator.evidence.transcripts.model import ShellCall

_GAP = "\n[…]\n"
_OLD_OUTPUT_CHARACTERS = 600


class OutputKeeper:
    """Past the total, the oldest outputs shrink to little more than their closing summary, and then go."""

    def __init__(self) -> None:
        self._whole: deque[tuple[ShellCall, int]] = deque()
        self._shrunk: deque[tuple[ShellCall, int]] = deque()
        self._whole_bytes = self._shrunk_bytes = 0

    def keep(self, call: ShellCall, output: str) -> None:
        call.output = without_colour(bounded(output, limits.KEPT_OUTPUT_CHARACTERS)).replace("\r\n", "\n")
        size = sys.getsizeof(call.output)
        self._whole.append((call, size))
        self._whole_bytes += size
        while self._whole_bytes > limits.KEPT_OUTPUT_TOTAL_BYTES // 2:
            old, size = self._whole.popleft()
            self._whole_bytes -= size
            self._shrink(old)

    def _shrink(self, call: ShellCall) -> None:
        call.output = bounded(call.output, _OLD_OUTPUT_CHARACTERS)
        size = sys.getsizeof(call.output)
        self._shrunk.append((call, size))
        self._shrunk_bytes += size
        while self._shrunk_bytes > limits.KEPT_OUTPUT_TOTAL_BYTES // 2:
            old, size = self._shrunk.popleft()
            self._shrunk_bytes -= size
            old.output, old.lost_its_end = "", True


def bounded(text: str, most: int) -> str:
    """The start and the end of a long text. Only whole lines or words stay, since half a secret is not recognised."""
    if len(text) <= most:
        return text
    start, end = text[: most // 4], text[len(text) - most * 3 // 4 + len(_GAP) :]
    start = start.rpartition("\n" if "\n" in start else " ")[0]
    end = end.partition("\n" if "\n" in end.rstrip() else " ")[2]
    return start + _GAP + end
