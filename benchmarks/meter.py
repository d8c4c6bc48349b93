"""Runs a command and measures it with its children. POSIX only, for `wait4`."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    """The peak of the largest single process."""


def measure(
    command: Sequence[str],
    folder: Path,
    environ: Mapping[str, str],
    accepted: Sequence[int] = (0,),
    stdin: Path | None = None,
) -> Cost:
    started = time.perf_counter()
    with open(stdin or os.devnull, "rb") as given:
        # A hook's reply is on stderr.
        errors = subprocess.DEVNULL if stdin else None
        process = subprocess.Popen(
            command, cwd=folder, env={**os.environ, **environ}, stdin=given, stdout=subprocess.DEVNULL, stderr=errors
        )
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in accepted:
        raise SystemExit(f"{' '.join(command)[:200]} exited with {process.returncode} in {folder}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _RSS_UNIT / 1e6)


def best(rounds: int, works: Sequence[Callable[[], Cost]]) -> list[Cost]:
    """The least time and the most memory of each. They take turns, so that a slow spell falls on them all."""
    turns = [[work() for work in works] for _ in range(rounds)]
    return [
        Cost(min(each.wall for each in costs), min(each.cpu for each in costs), max(each.megabytes for each in costs))
        for costs in zip(*turns, strict=True)
    ]
