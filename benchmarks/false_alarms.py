"""What the rules say about healthy repositories: all their source, and their recent commits replayed as runs.

Usage: python benchmarks/false_alarms.py [--commits N] [--skip-all] CLONE...

Each finding is printed for you to label. The clones are only read: commits are replayed in a temporary copy.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from denominator.engine.run.judgement import judge_run
from denominator.engine.run.options import Options
from denominator.model import Check, Report, Status


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=50, help="how many first-parent commits to replay")
    parser.add_argument("--skip-all", action="store_true", help="only replay commits")
    arguments = parser.parse_args()
    for clone in map(Path.resolve, arguments.clones):
        print(f"== {clone.name} at {git(clone, 'rev-parse', '--short', 'HEAD')}", flush=True)
        if not arguments.skip_all:
            judge_all(clone)
        if arguments.commits:
            judge_history(clone, arguments.commits)


def judge_all(clone: Path) -> None:
    report = judge_run(Options(clone, base="HEAD", everything=True))
    failures, warnings = having(report, Status.FAIL, Status.UNCHECKED), having(report, Status.WARN)
    for check in [*failures, *warnings]:
        print(f"  {describe(check)}")
    print(f"--all: {report.coverage.judged} files, {len(failures)} failures, {len(warnings)} warnings", flush=True)


def judge_history(clone: Path, count: int) -> None:
    replayed = refused = warned = 0
    for commit, report in replay(clone, count):
        replayed += 1
        refused += report.exit_code != 0
        warned += bool(having(report, Status.WARN))
        for check in having(report, Status.FAIL, Status.UNCHECKED, Status.WARN):
            print(f"  {commit[:10]} {describe(check)}")
    print(f"replay: {replayed} commits, {refused} refused, {warned} with warnings", flush=True)


def replay(clone: Path, count: int) -> Iterator[tuple[str, Report]]:
    log = git(clone, "log", "--first-parent", "--min-parents=1", f"--max-count={count}", "--format=%H %P")
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        git(copy, "clone", "--quiet", "--shared", "--no-checkout", str(clone), ".")
        for commit, parent, *_ in map(str.split, log.splitlines()):
            # A clone without its largest files still checks out all the rest.
            git(copy, "checkout", "--quiet", "--force", "--detach", commit, check=False)
            if git(copy, "rev-parse", "HEAD") != commit:
                raise SystemExit(f"{commit} cannot be checked out")
            yield commit, judge_run(Options(copy, base=parent))


def having(report: Report, *statuses: Status) -> list[Check]:
    return [check for check in report.checks if check.status in statuses]


def describe(check: Check) -> str:
    place = f"{check.locations[0].path}:{check.locations[0].line}" if check.locations else ""
    return f"{check.status} {check.code} {place} {check.message}"


def git(folder: Path, *words: str, check: bool = True) -> str:
    return subprocess.run(["git", *words], cwd=folder, capture_output=True, text=True, check=check).stdout.strip()


if __name__ == "__main__":
    main()
