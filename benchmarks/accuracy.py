"""What the rules find, miss and refuse in real commits, with no contract. No commit is checked out and none is run.

Usage: python benchmarks/accuracy.py CLONES TABLE... [--select CODE,...] [--newest N]

CLONES holds a git directory for each repository, at OWNER+NAME/repo. A TABLE is tab-separated, with a `repo` and a
`commit` on each row. One with `path`, `first_line`, `last_line` and `kind` lists defects. A commit that ends in ^ is
judged as a whole tree. With --newest, the table's repositories are judged on that many of their newest commits.
"""

import argparse
import csv
import gc
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from denominator.authoring.drafting.commits import PastRun, read_past
from denominator.contract.choice import ChosenContract
from denominator.engine.proof.memory import judge_unproven
from denominator.engine.registry import Registry, load_registry
from denominator.engine.selection import Selection
from denominator.errors import Unavailable, UsageError
from denominator.evidence.cache import Cache
from denominator.evidence.checkout.git import Git
from denominator.evidence.history import Change, History
from denominator.evidence.probes import RecordedProbes
from denominator.model import Base, BaseKind, Check, Status
from denominator.plugin.evidence import Evidence
from denominator.plugin.run import Run

Row = dict[str, str]
REFUSALS = (Status.FAIL, Status.UNCHECKED)


class OneCommit(History):
    def __init__(self, past: PastRun) -> None:
        self.base, self.before, self.after = Base(BaseKind.OPTION, "its parent"), past.before, past.after
        self._changes = sorted(past.changes, key=lambda change: change.path)

    def changes(self) -> Sequence[Change]:
        return self._changes

    def was_rewritten(self, path: str) -> bool:
        return any(change.path == path for change in self._changes)

    def _unknown(self, *_: object) -> None:
        raise Unavailable("a past commit has no checkout")

    branch = uncommitted = is_pushed = stray_commits = base_folder = _unknown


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
    registry, selection = load_registry(), Selection(arguments.select)
    judged = ((row, findings(arguments.clones, row, registry, selection)) for row in rows)
    (show_defects if "kind" in rows[0] else show_commits)(judged)


def read_table(table: Path) -> list[Row]:
    return list(csv.DictReader(table.read_text(encoding="utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))


def clone_of(clones: Path, name: str) -> Git:
    return Git(clones / name.replace("/", "+") / "repo")


def newest(clones: Path, rows: Iterable[Row], count: int) -> Iterator[Row]:
    for name in dict.fromkeys(row["repo"] for row in rows):
        log = clone_of(clones, name).text("rev-list", "--first-parent", "--min-parents=1", f"-{count}", "HEAD")
        yield from ({"repo": name, "commit": commit} for commit in log.split())


def findings(clones: Path, row: Row, registry: Registry, selection: Selection) -> list[Check]:
    git, is_whole = clone_of(clones, row["repo"]), row["commit"].endswith("^")
    try:
        past = read_past(git, row["commit"])
    except UsageError as error:
        if "changes no file" not in error.message:
            raise
        return []
    if is_whole:
        past = PastRun(past.commit, past.after, past.after, [], [])
    evidence = Evidence(OneCommit(past), RecordedProbes({}), everything=is_whole, cache=Cache.for_user())
    run = Run(evidence, ChosenContract())
    if is_whole and "path" in row:
        run.source = run.source.narrowed([row["path"]])
    checks = [answer.check for answer in judge_unproven(run, registry, selection)]
    git.close()
    return [check for check in checks if check.status in (*REFUSALS, Status.WARN)]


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
