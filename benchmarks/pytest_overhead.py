"""What the pytest plugin costs on a real suite, and whether it changes any test's outcome.

Usage: python benchmarks/pytest_overhead.py [--rounds N] PROJECT...

Run it with a Python in which Denominator and each project's test dependencies are installed.
"""

import argparse
import contextlib
import ctypes
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

MODES = {"absent": ["-p", "no:denominator"], "idle": [], "--detect": ["--detect"]}
_PR_SET_CHILD_SUBREAPER = 36


class Sample(NamedTuple):
    wall: float
    cpu: float
    outcomes: dict[tuple[str, str], list[str]]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if sys.platform == "linux":
        # The judge is an orphan, whose CPU time counts only for the process that adopts it.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    print("| Project | Tests | Mode | Wall | CPU | Same outcomes |\n|---|---|---|---|---|---|")
    return 0 if all([compare(project, arguments.rounds) for project in arguments.projects]) else 1  # noqa: C419


def compare(project: Path, rounds: int) -> bool:
    """Modes take turns, so that a change in the machine's load falls on them all. A first run warms the caches."""
    measure(project, MODES["--detect"])
    turns = [{mode: measure(project, words) for mode, words in MODES.items()} for _ in range(rounds)]
    outcomes = turns[0]["absent"].outcomes
    for mode in MODES:
        cells = []
        for clock in ("wall", "cpu"):
            seconds, base = (statistics.median(getattr(turn[m], clock) for turn in turns) for m in (mode, "absent"))
            cells.append(f"{seconds:.2f} s ({seconds / base - 1:+.1%})")
        is_same = all(turn[mode].outcomes == outcomes for turn in turns)
        print(f"| {project.name} | {len(outcomes)} | {mode} | {' | '.join(cells)} | {is_same} |", flush=True)
    return bool(outcomes) and all(sample.outcomes == outcomes for turn in turns for sample in turn.values())


def measure(project: Path, words: list[str]) -> Sample:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "junit.xml")
        command = [sys.executable, "-m", "pytest", "-q", f"--junitxml={report}", *words]
        started, used = time.perf_counter(), _cpu_of_children()
        output = subprocess.run(command, cwd=project, capture_output=True, check=False).stdout
        wall = time.perf_counter() - started
        cpu = _cpu_of_children() - used
        if "--detect" in words and (b"\nUNCHECKED " in output or b"\ndetect: " not in output):
            sys.exit(f"{project} was not judged in full, so its time means nothing. Run `pytest --detect` there.")
        cases = [case for case in ElementTree.parse(report).iter("testcase") if case.get("classname") != "detect"]
    outcomes = {(case.get("classname", ""), case.get("name", "")): [each.tag for each in case] for case in cases}
    return Sample(wall, cpu, outcomes)


def _cpu_of_children() -> float:
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    times = os.times()
    return times.children_user + times.children_system


if __name__ == "__main__":
    sys.exit(main())
