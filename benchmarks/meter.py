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


def measure(command: Sequence[str], folder: Path, environ: Mapping[str, str], accepted: Sequence[int] = (0,)) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, env={**os.environ, **environ}, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in accepted:
        raise SystemExit(f"{' '.join(command)[:200]} exited with {process.returncode} in {folder}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _RSS_UNIT / 1e6)


def best(rounds: int, once: Callable[[], Cost]) -> Cost:
    """The least time and the most memory of several rounds. Other load on a machine only ever adds time."""
    walls, cpus, peaks = zip(*(once() for _ in range(rounds)), strict=True)
    return Cost(min(walls), min(cpus), max(peaks))
