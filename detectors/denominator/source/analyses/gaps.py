"""The parts of a file that its grammar could not read."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from denominator.source.analysis import Analysis
from denominator.source.module import Module


class Gap(NamedTuple):
    line: int
    end_line: int


def _find(module: Module) -> Iterator[Gap]:
    return (Gap(*lines) for lines in module.unread)


GAPS = Analysis(Gap, _find)
