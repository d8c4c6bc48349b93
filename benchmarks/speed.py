"""Measures detect beside plain Python, ruff and vulture, in one run.

Usage: python benchmarks/speed.py DJANGO [CLONE...] [--only ROW] [--scale N] [--rounds N]

DJANGO is the unpacked source distribution of Django 5.2.7. Each CLONE is a repository in another language.
"""

import argparse
import compileall
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import workloads
from meter import Cost, best, measure

import denominator

ROWS = ("django", "changed", "matrix", "table", "transcript", "edit", "languages")


Work = Callable[[], Cost]


class Bench:
    def __init__(self, scratch: Path, rounds: int) -> None:
        self.scratch = scratch
        self._rounds = rounds

    def detect(self, folder: Path, *words: str, cold: bool = False, accepted: Sequence[int] = (0,)) -> Work:
        cache = Path(tempfile.mkdtemp(dir=self.scratch))
        command = [sys.executable, "-P", "-m", "denominator", "--base", "HEAD", *words]

        def work() -> Cost:
            if cold:
                shutil.rmtree(cache, ignore_errors=True)
            return measure(command, folder, {"XDG_CACHE_HOME": str(cache)}, accepted)

        if not cold:
            work()
        return work

    def compare(self, works: Mapping[str, Work], start_ups: Sequence[Work] = ()) -> None:
        """Prints a row for each. The first is the baseline of the others. `start_ups` are subtracted in turn."""
        costs = best(self._rounds, [*works.values(), *start_ups])
        costs, idle = costs[: len(works)], costs[len(works) :]
        for at, less in enumerate(idle):
            costs[at] = costs[at]._replace(wall=costs[at].wall - less.wall, cpu=costs[at].cpu - less.cpu)
        unit = costs[0]
        for name, cost in zip(works, costs, strict=True):
            ratio = "" if cost is unit else f"{cost.wall / unit.wall:.2f} wall, {cost.cpu / unit.cpu:.2f} CPU"
            print(f"| {name} | {cost.wall:.3f} s | {cost.cpu:.3f} s | {cost.megabytes:.0f} MB | {ratio} |", flush=True)


def python(folder: Path, program: str, *arguments: str) -> Work:
    return partial(measure, [sys.executable, "-c", program, *arguments], folder, {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("django", type=Path)
    parser.add_argument("clones", nargs="*", type=Path)
    parser.add_argument("--only", action="append", choices=ROWS, help="may be repeated")
    parser.add_argument("--scale", type=int, default=1, help="multiply every size, to see how time grows")
    parser.add_argument("--rounds", type=int, default=5)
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
        if "table" in rows:
            on_table(bench, 1_000_000)
        if "transcript" in rows:
            on_transcript(bench, 20_000 * scale)
        if "edit" in rows:
            on_edit(bench, 2_000 * scale)
        for clone in arguments.clones if "languages" in rows else ():
            on_clone(bench, clone.resolve())


def on_django(bench: Bench, source: Path, rows: Sequence[str], scale: int) -> None:
    whole, changed = bench.scratch / "django", bench.scratch / "changed"
    workloads.django_copies(source, whole, scale if "django" in rows else 1)
    works = {"B: `ast.parse` every file of Django": python(whole, workloads.PARSE_PYTHON)}
    if "django" in rows:
        for peer, words in (("ruff", ["check", "--isolated", "--no-cache", "--quiet", "."]), ("vulture", ["."])):
            if program := shutil.which(peer):
                works[peer] = partial(measure, [program, *words], whole, {}, (0, 1, 3))
            else:
                print(f"| {peer} is not installed | | | | |")
        works["`detect --all`, empty cache"] = bench.detect(whole, "--all", cold=True)
        works["`detect --all`, warm"] = bench.detect(whole, "--all")
    if "changed" in rows:
        workloads.django_copies(source, changed, 1)
        workloads.change_files(changed, 10 * scale)
        works[f"`detect`, {10 * scale} changed files, empty cache"] = bench.detect(changed, cold=True)
        works[f"`detect`, {10 * scale} changed files, warm"] = bench.detect(changed)
    bench.compare(works)


def on_matrix(bench: Bench, outputs: int) -> None:
    folder = bench.scratch / "matrix"
    workloads.matrix(folder, outputs)
    bench.compare(
        {
            f"Read {outputs:,} small files in plain Python": python(folder, workloads.READ_OUTPUTS),
            "`detect` on that matrix": bench.detect(folder),
        }
    )


def on_table(bench: Bench, rows: int) -> None:
    """A set may have no more members than this, so it is not scaled."""
    folder = bench.scratch / "table"
    workloads.table(folder, rows)
    bench.compare(
        {
            f"A `csv` loop that only reads {rows:,} rows and their input": python(folder, workloads.READ_ROWS),
            "A `csv` loop that also ticks them off": python(folder, workloads.TICK_OFF_ROWS),
            "`detect` with `rows` and that set": bench.detect(folder),
        }
    )


def on_transcript(bench: Bench, commands: int) -> None:
    """Start-up is the same work on a log of ten commands."""
    for stays_failed, which in ((False, "that log"), (True, "such a log with an early failure that stands")):
        pairs = []
        for size in (commands, 10):
            folder = bench.scratch / f"transcript{size}-{stays_failed}"
            log = folder.with_suffix(".jsonl")
            workloads.transcript(folder, log, size, stays_failed=stays_failed)
            judging = bench.detect(folder, "--transcript", str(log), accepted=(int(stays_failed),))
            pairs.append([python(folder, workloads.LOAD_LINES, str(log)), judging])
        names = (
            f"`json.loads` each line of a log of {commands:,} commands",
            f"`detect` with `ran` and a claim on {which}",
        )
        bench.compare({f"{name}, less start-up": work for name, work in zip(names, pairs[0], strict=True)}, pairs[1])


def on_edit(bench: Bench, files: int) -> None:
    """The hook before an edit, which may take four times its baseline."""
    folder, environ = bench.scratch / "edit", {"XDG_CACHE_HOME": str(bench.scratch / "edit-cache")}
    (folder / "src").mkdir(parents=True)
    for number in range(files):
        (folder / f"src/m{number}.py").write_text(f"VALUE = {number}\n")
    (folder / "step.yaml").write_text('writes_to: ["docs/**"]\nprotects: ["src/m1.py"]\n')
    (folder / ".gitignore").write_text("build/\n")
    for words in (
        ["init"],
        ["add", "-A"],
        ["-c", "user.name=b", "-c", "user.email=b@example.com", "commit", "-m", "b"],
    ):
        subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True)
    detect = str(Path(sys.executable).with_name("detect"))
    measure([detect, "start"], folder, environ)
    works = {"`python -c pass`": python(folder, "pass")}
    for kind, path, exit_code in (
        ("an allowed file", "docs/a.md", 0),
        ("an ignored file", "build/a.txt", 0),
        ("a forbidden file", "src/m0.py", 2),
        ("a forbidden new file", "src/new.py", 2),
    ):
        request = bench.scratch / f"{kind}.json"
        call = {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": {"file_path": path}}
        request.write_text(json.dumps(call))
        works[f"`detect hook` before an edit of {kind}"] = partial(
            measure, [detect, "hook"], folder, environ, (exit_code,), request
        )
    bench.compare(works)


def on_clone(bench: Bench, clone: Path) -> None:
    bench.compare(
        {
            f"Only parse {clone.name}": python(clone, workloads.PARSE_OTHER),
            f"`detect --all` on {clone.name}, empty cache": bench.detect(clone, "--all", cold=True, accepted=(0, 1)),
            f"`detect --all` on {clone.name}, warm": bench.detect(clone, "--all", accepted=(0, 1)),
        }
    )


if __name__ == "__main__":
    main()
