"""Measures detect beside plain Python, ruff and vulture, in one run.

Usage: python benchmarks/speed.py DJANGO [CLONE...] [--only ROW] [--scale N] [--rounds N]

DJANGO is the unpacked source distribution of Django 5.2.7. Each CLONE is a repository in another language.
"""

import argparse
import compileall
import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import workloads
from meter import Cost, best, measure

import denominator

ROWS = ("django", "changed", "matrix", "transcript", "languages")


class Bench:
    def __init__(self, scratch: Path, rounds: int) -> None:
        self.scratch = scratch
        self._rounds = rounds

    def python(self, folder: Path, program: str, *arguments: str) -> Cost:
        return self.command(folder, [sys.executable, "-c", program, *arguments])

    def command(self, folder: Path, words: Sequence[str], accepted: Sequence[int] = (0,)) -> Cost:
        return best(self._rounds, lambda: measure(words, folder, {}, accepted))

    def detect(self, folder: Path, *words: str, cold: bool = False, accepted: Sequence[int] = (0,)) -> Cost:
        cache = self.scratch / "cache"

        def once() -> Cost:
            if cold:
                shutil.rmtree(cache, ignore_errors=True)
            command = [sys.executable, "-P", "-m", "denominator", "--base", "HEAD", *words]
            return measure(command, folder, {"XDG_CACHE_HOME": str(cache)}, accepted)

        if not cold:
            once()
        return best(self._rounds, once)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("django", type=Path)
    parser.add_argument("clones", nargs="*", type=Path)
    parser.add_argument("--only", action="append", choices=ROWS, help="may be repeated")
    parser.add_argument("--scale", type=int, default=1, help="multiply every size, to see how time grows")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    rows, scale = arguments.only or ROWS, arguments.scale
    # An installed package has its bytecode.
    compileall.compile_dir(Path(denominator.__file__).parent, quiet=1)
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores, scale {scale}\n")
    print("| Work | Wall | CPU | Memory | Against its baseline |\n|---|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch).resolve(), arguments.rounds)
        if "django" in rows or "changed" in rows:
            on_django(bench, arguments.django, rows, scale)
        if "matrix" in rows:
            on_matrix(bench, 100_000 * scale)
        if "transcript" in rows:
            on_transcript(bench, 200 * scale)
        for clone in arguments.clones if "languages" in rows else ():
            on_clone(bench, clone.resolve())


def on_django(bench: Bench, source: Path, rows: Sequence[str], scale: int) -> None:
    folder = bench.scratch / "django"
    workloads.django_copies(source, folder, scale if "django" in rows else 1)
    unit = show("B: `ast.parse` every file of Django", bench.python(folder, workloads.PARSE_PYTHON))
    if "django" in rows:
        for peer, words in (("ruff", ["check", "--isolated", "--no-cache", "."]), ("vulture", ["."])):
            if program := shutil.which(peer):
                show(peer, bench.command(folder, [program, *words], accepted=(0, 1, 3)), unit)
            else:
                print(f"| {peer} is not installed | | | | |")
        show("`detect --all`, empty cache", bench.detect(folder, "--all", cold=True), unit)
        show("`detect --all`, warm", bench.detect(folder, "--all"), unit)
    if "changed" in rows:
        workloads.change_files(folder, 10 * scale)
        show(f"`detect`, {10 * scale} changed files, empty cache", bench.detect(folder, cold=True), unit)
        show(f"`detect`, {10 * scale} changed files, warm", bench.detect(folder), unit)


def on_matrix(bench: Bench, outputs: int) -> None:
    folder = bench.scratch / "matrix"
    workloads.matrix(folder, outputs)
    unit = show(f"Read {outputs:,} small files in plain Python", bench.python(folder, workloads.READ_OUTPUTS))
    show("`detect` on that matrix", bench.detect(folder), unit)


def on_transcript(bench: Bench, megabytes: int) -> None:
    folder, log = bench.scratch / "transcript", bench.scratch / "run.jsonl"
    workloads.transcript(folder, log, megabytes)
    unit = show(f"`json.loads` each line of {megabytes} MB", bench.python(folder, workloads.LOAD_LINES, str(log)))
    show("`detect` with `ran` on that transcript", bench.detect(folder, "--transcript", str(log)), unit)


def on_clone(bench: Bench, clone: Path) -> None:
    unit = show(f"Only parse {clone.name}", bench.python(clone, workloads.PARSE_OTHER))
    show(f"`detect --all` on {clone.name}, empty cache", bench.detect(clone, "--all", cold=True, accepted=(0, 1)), unit)


def show(work: str, cost: Cost, unit: Cost | None = None) -> Cost:
    ratio = f"{cost.wall / unit.wall:.2f} wall, {cost.cpu / unit.cpu:.2f} CPU" if unit else ""
    print(f"| {work} | {cost.wall:.2f} s | {cost.cpu:.2f} s | {cost.megabytes:.0f} MB | {ratio} |", flush=True)
    return cost


if __name__ == "__main__":
    main()
