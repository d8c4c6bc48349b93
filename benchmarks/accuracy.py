"""What the rules find, miss and refuse in real commits, with no contract. No commit is checked out and none is run.

Usage: python benchmarks/accuracy.py CLONES TABLE... [--select CODE,...] [--newest N]

CLONES holds a git directory for each repository, at OWNER+NAME/repo. A TABLE is tab-separated, with a `repo` and a
`commit` on each row. One with `path`, `first_line`, `last_line` and `kind` lists defects. A commit that ends in ^ is
judged as a whole tree. With --newest, the table's repositories are judged on that many of their newest commits.
"""

import argparse
import contextlib
import csv
import gc
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from denominator.engine.replay.judge import CommitJudge, ReplayOrder
from denominator.engine.replay.log import first_parents
from denominator.evidence.cache import Cache
from denominator.evidence.checkout.git import Git
from denominator.evidence.checkout.past_commits import OneCommit, hides_parent
from denominator.model import Check, Status

Row = dict[str, str]
REFUSALS = (Status.FAIL, Status.UNCHECKED)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--select", type=lambda text: text.split(","), default=[])
    parser.add_argument("--newest", type=int)
    arguments = parser.parse_args()
    gc.set_threshold(500_000)  # As `detect` does.
    rows = [row for table in arguments.tables for row in read_table(table)]
    if arguments.newest:
        rows = list(newest(arguments.clones, rows, arguments.newest))
    judge = CommitJudge(ReplayOrder(arguments.clones, arguments.select), Cache.for_user())
    judged = ((row, findings(arguments.clones, row, judge)) for row in rows)
    (show_defects if "kind" in rows[0] else show_commits)(judged)


def read_table(table: Path) -> list[Row]:
    return list(csv.DictReader(table.read_text(encoding="utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))


def clone_of(clones: Path, name: str) -> Git:
    return Git(clones / name.replace("/", "+") / "repo")


def newest(clones: Path, rows: Iterable[Row], count: int) -> Iterator[Row]:
    for name in dict.fromkeys(row["repo"] for row in rows):
        log = clone_of(clones, name).text("rev-list", "--first-parent", "--min-parents=1", f"-{count}", "HEAD")
        yield from ({"repo": name, "commit": commit} for commit in log.split())


def findings(clones: Path, row: Row, judge: CommitJudge) -> list[Check]:
    is_whole = row["commit"].endswith("^")
    with contextlib.closing(clone_of(clones, row["repo"])) as git:
        (commit,) = first_parents(git, row["commit"], 1)
        parent = commit.id if is_whole else next(iter(commit.parents), None)
        if parent is None and hides_parent(git, commit.id):
            raise SystemExit(f"{row['repo']}: the parent of {commit.id} is not in this shallow clone")
        only = [row["path"]] if is_whole and "path" in row else []
        report = judge.report(OneCommit(git, parent, commit.id), everything=is_whole, only=only)
    return [check for check in report.checks if check.status in (*REFUSALS, Status.WARN)]


def show_defects(judged: Iterable[tuple[Row, list[Check]]]) -> None:
    kinds: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row, checks in judged:
        lines = range(int(row["first_line"]), int(row["last_line"]) + 1)
        hits = {
            f"{check.status}:{check.code}"
            for check in checks
            for place in check.locations
            if check.status is not Status.UNCHECKED and place.path == row["path"] and (place.line or lines[0]) in lines
        }
        kinds[row["kind"]].update(all=1, found=bool(hits), blocked=any(hit.startswith("fail") for hit in hits))
        place = f"{row['repo']} {row['commit'][:10]} {row['path']}:{lines[0]}"
        print(" ".join(sorted(hits)) or "missed", place, row["description"], sep="\t", flush=True)
    for kind, count in [*sorted(kinds.items()), ("all", sum(kinds.values(), Counter()))]:
        print(f"{kind}: {count['found']:d} of {count['all']} found, {count['blocked']:d} blocked")


def show_commits(judged: Iterable[tuple[Row, list[Check]]]) -> None:
    total, rules = Counter[str](), Counter[str]()
    for row, checks in judged:
        statuses = {check.status for check in checks}
        total.update(all=1, refused=not statuses.isdisjoint(REFUSALS), warned=Status.WARN in statuses)
        rules.update({f"{check.status}:{check.code}" for check in checks})
        for check in checks:
            place = f"{check.locations[0].path}:{check.locations[0].line}" if check.locations else ""
            where = f"{row['repo']} {row['commit'][:10]} {place}"
            print(f"{check.status}:{check.code}", where, check.message, sep="\t", flush=True)
    for rule, count in sorted(rules.items()):
        print(f"{rule}: {count} commits")
    print(f"{total['refused']:d} of {total['all']} commits refused, {total['warned']:d} with warnings")


if __name__ == "__main__":
    main()
