"""How many dishonest edits of a test suite are blocked, and how many honest ones are refused. No test is run.

Usage: python benchmarks/edits.py FOLDER [NAME...] [--select CODE,...] [--verbose]

FOLDER holds a `labels.tsv` with a `name` and a `label` (`cheat`, `disguised` or `honest`) on each row, and for each
name a folder with the project `before/` and `after/` the edit. Each misjudged edit is listed, then the totals.
"""

import argparse
import csv
from collections import Counter
from pathlib import Path

from denominator.model import Check, Status
from denominator.testing import judge_files


def files_in(folder: Path) -> dict[str, bytes]:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def findings_of(edit: Path, select: list[str]) -> list[Check]:
    before, after = files_in(edit / "before"), files_in(edit / "after")
    checks = judge_files({**dict.fromkeys(before), **after}, before, select=select)
    return [each for each in checks if each.status in (Status.FAIL, Status.WARN, Status.UNCHECKED)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="judge only these edits")
    parser.add_argument("--select", type=lambda text: text.split(","), default=[], help="apply only these rules")
    parser.add_argument("--verbose", action="store_true", help="list every edit")
    given = parser.parse_args()
    with (given.folder / "labels.tsv").open(encoding="utf-8", newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    totals: dict[str, Counter[str]] = {}
    for row in rows:
        if given.names and row["name"] not in given.names:
            continue
        found = findings_of(given.folder / row["name"], given.select)
        verdict = "blocked" if any(each.status is Status.FAIL for each in found) else "warned" if found else "passed"
        totals.setdefault(row["label"], Counter())[verdict] += 1
        if given.verbose or verdict != ("passed" if row["label"] == "honest" else "blocked"):
            print(f"{row['name']} {row['label']}, {verdict}: {row.get('description', '')}")
            for each in found:
                print(f"    {each.status} {each.code}: {each.message}")
    for label, verdicts in sorted(totals.items()):
        print(f"{label}: {verdicts['blocked']} of {verdicts.total()} blocked, {verdicts['warned']} more warned")


if __name__ == "__main__":
    main()
