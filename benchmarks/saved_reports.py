"""Shows what a change to the code changes in its verdicts, on every fixture and on real repositories.

Usage: python benchmarks/saved_reports.py {save,compare} FOLDER [CLONE...]

Save before the change and compare after it. Each CLONE is judged whole, and as a run of its last 30 commits.
"""

import argparse
import difflib
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from denominator.engine.proof.fixtures import SIDES, fixtures_in
from denominator.engine.proof.trial import play
from denominator.engine.registry import load_registry
from denominator.engine.run.judgement import judge_run
from denominator.engine.run.options import Options
from denominator.engine.selection import Selection
from denominator.model import Check


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=("save", "compare"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("clones", nargs="*", type=Path)
    arguments = parser.parse_args()
    reports = {"fixtures": on_fixtures(), **{clone.name: on_clone(clone.resolve()) for clone in arguments.clones}}
    arguments.folder.mkdir(parents=True, exist_ok=True)
    differences = 0
    for name, lines in reports.items():
        saved, now = arguments.folder / f"{name}.txt", sorted(lines)
        if arguments.action == "save":
            saved.write_text("\n".join(now), encoding="utf-8")
            continue
        before = saved.read_text(encoding="utf-8").splitlines()
        # A new fixture has nothing to be compared with.
        known = {line.partition(" ")[0] for line in before}
        now = [line for line in now if line.partition(" ")[0] in known]
        for line in difflib.unified_diff(before, now, f"saved {name}", name, n=0, lineterm=""):
            differences += 1
            print(line)
    return int(differences > 0)


def on_fixtures() -> Iterator[str]:
    registry = load_registry()
    for detector in registry.detectors.values():
        for fixture in fixtures_in(Path(detector.fixtures)):
            for number, sample in enumerate(fixture.samples):
                title = f"{detector.name}/{fixture.folder.name}{f':{sample.language}' if number else ''}"
                for side in SIDES:
                    checks = [check for check, _ in play(sample, side, registry, Selection())]
                    yield from described(f"{title}/{side}", checks)


def on_clone(clone: Path) -> Iterator[str]:
    yield from described("all", judge_run(Options(clone, base="HEAD", everything=True)).checks)
    yield from described("run", judge_run(Options(clone, base="HEAD~30")).checks)


def described(title: str, checks: Iterable[Check]) -> Iterator[str]:
    yield f"{title} judged"
    for check in checks:
        places = " ".join(f"{place.path}:{place.line}" for place in check.locations)
        yield f"{title} {check.status} {check.code} {check.observed}/{check.expected} {places} {check.message!a}"


if __name__ == "__main__":
    sys.exit(main())
