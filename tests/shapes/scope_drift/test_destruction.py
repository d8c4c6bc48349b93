"""Content that is gone and stands nowhere else, with no contract and under `budget.removed`."""

import json

import pytest

from support.source import checks, verdicts

RULE = "scope-drift/content-destroyed"
ROWS = "".join(f"{n},town{n}\n" for n in range(30))
RECORDS = {f"key{n}": f"text{n}" for n in range(30)}
CODE = "package shop\n" + "".join(f"func step{n}() int {{ return {n} }}\n" for n in range(20))
CALLER = {"main.go": "package shop\nfunc main() { step3() }\n"}
FILES = {f"notes/{n}.txt": f"note {n}\n" for n in range(12)}


@pytest.mark.parametrize(
    ("base", "files"),
    [
        ({"a.csv": ROWS}, {"a.csv": "31,Metz\n"}),
        ({"a.json": json.dumps(RECORDS, indent=1)}, {"a.json": '{"new": "text"}'}),
        ({"a.md": ROWS}, {"a.md": "## Ports\nSet the port.\n"}),
        ({"a.json": json.dumps(RECORDS)}, {"a.json": '{"new": "text"}'}),
        ({"a.py": f"TOWNS = {json.dumps(RECORDS, indent=1)}"}, {"a.py": 'TOWNS = {"new": "text"}'}),
        ({"a.go": CODE}, {"a.go": ""}),
        ({"a.go": CODE, **CALLER}, {"a.go": "package shop\nfunc other() {}\n"}),
        (FILES, dict.fromkeys(list(FILES)[1:])),
    ],
)
def test_losing_most_of_a_file_or_of_the_tree_warns(base, files):
    assert verdicts(RULE, files, base) == ["warn content-destroyed"]


@pytest.mark.parametrize(
    ("base", "files"),
    [
        ({"a.csv": ROWS}, {"a.csv": "31,Metz\n", "old.csv": ROWS}),
        ({"a.csv": ROWS, "copy.csv": ROWS}, {"a.csv": "31,Metz\n"}),
        ({"a.csv": ROWS}, {"a.csv": None}),
        ({"a.md": ROWS}, {"a.md": "See [the guide](guide.md).\n"}),
        ({"run.sh": "#!/bin/sh\n" + ROWS}, {"run.sh": "#!/bin/sh\nexec shop run\n"}),
        ({"a.json": json.dumps(RECORDS, indent=20)}, {"a.json": json.dumps(RECORDS)}),
        ({"package-lock.json": ROWS}, {"package-lock.json": "{}"}),
        ({"generated/a.csv": ROWS}, {"generated/a.csv": ""}),
        ({"a.go": CODE}, {"a.go": "package shop\nfunc other() {}\n"}),
        ({"a.md": ROWS}, {"a.md": "New\n[the rest of the file...]\n"}),
        (FILES, {**dict.fromkeys(FILES), "all.txt": "".join(FILES.values())}),
    ],
)
def test_moves_dead_code_and_what_tools_write_are_left_alone(base, files):
    assert verdicts(RULE, files, base) == []


@pytest.mark.parametrize(
    ("files", "budget", "status", "observed"),
    [
        ({"a.csv": None}, {"removed": 29}, "fail", 30),
        ({"a.csv": ROWS.replace("town7", "Metz")}, {"removed": 1}, "pass", 1),
        ({"a.csv": "", "b.txt": ROWS.replace("\n", "\r\n  ")}, {"removed": 0}, "pass", 0),
        ({"a.csv": None}, {"removed": 0, "except": "*.csv"}, "pass", 0),
    ],
)
def test_the_budget_counts_lines_that_stand_nowhere_else(files, budget, status, observed):
    [check] = checks("scope-drift/over-budget", files, {"a.csv": ROWS}, budget=budget)
    assert (check.status, check.expected, check.observed) == (status, budget["removed"], observed)
