import json

import pytest

FILES = dict.fromkeys(["src/calc.py", "src/other.py", "SPEC.md", "tests/test_calc.py"], "VALUE = 1\n")
WORK = {"src/calc.py": "VALUE = 2\n"}
TASKS = "tasks: .beads/issues.jsonl\n"
DONE = {"status": "closed", "close_reason": "Fixed the sum; verified with pytest, 3 passed"}
OWED = {
    "Fix the sum in `calc.py`": [],
    "Update src/calc.py to match SPEC.md": [],
    "Review `src/other.py`, then run `tests/test_calc.py`": [],
    "Make `tests/test_calc.py` pass": [],
    "Fix `src/calc.py` so that `tests/test_calc.py` is green": [],
    "Add tests for `src/other.py`": [],
    "Fix the sum (see `SPEC.md`)": [],
    "Implement `SPEC.md`": [],
    "Support Node.js and/or `os.path`, e.g. https://example.com/a.md": [],
    "Fix the sum in `src/other.py:12`": ["src/other.py"],
    "Update `src/calc.py` and `src/other.py`": ["src/other.py"],
    "Fix calc.py and describe it in docs/calc.md.": ["docs/calc.md"],
    "Add tests for `src/calc.py` in `tests/test_calc.py`": ["tests/test_calc.py"],
    "Read `SPEC.md` and write `NOTES.md`": ["NOTES.md"],
    "Remove the constant from other.py": ["other.py"],
}


def beads(*tasks):
    rows = [{"id": f"t-{n}", "title": "Fix it", "status": "open", **task} for n, task in enumerate(tasks, 1)]
    return {".beads/issues.jsonl": "".join(json.dumps(row) + "\n" for row in rows)}


def needs(name, kind="blocks"):
    return {"dependencies": [{"depends_on_id": name, "type": kind}]}


def test_a_tick_owes_the_files_that_its_item_changes(project):
    todo = "".join(f"- [ ] {text}\r\n" for text in OWED)
    project.begin({**FILES, "TODO.md": todo.encode("utf-8-sig")}, "checklist: TODO.md\n")
    found = project.write({**WORK, "TODO.md": todo.replace("[ ]", "[x]")}).judge().checks("fail")
    missing = {list(OWED)[check["locations"][0]["line"] - 1]: check["missing"] for check in found}
    assert missing == {text: paths for text, paths in OWED.items() if paths}


def test_ledgers_are_writable_and_are_no_work(project):
    contract = f"{TASKS}checklist: TODO.md\nwrites_to: src\nlands: tree\n"
    project.begin({**FILES, **beads({}), "TODO.md": "- [ ] Fix it\n"}, contract)
    project.write({**beads(DONE), ".beads/last-touched": "t-1", "TODO.md": "- [x] Fix it\n"})
    codes = ["false-claim/closed-without-work", "false-claim/ticked-without-work", "silent-skip/nothing-changed"]
    assert project.judge().codes() == codes
    assert project.write(WORK).judge().code == 0


@pytest.mark.parametrize(
    ("before", "now", "code"),
    [
        ("Prose.\n", "Prose.\n", 3),
        (None, "- [x] Fix it\n", 0),
        (None, "- [ ] Fix it\n", 1),
        ("- [ ] Fix it\n", None, 1),
    ],
)
def test_lists_that_are_empty_new_or_deleted(project, before, now, code):
    project.begin({"TODO.md": before} if before else {}, "checklist: TODO.md\n")
    assert project.write({**WORK, "TODO.md": now}).judge().code == code


@pytest.mark.parametrize(
    ("before", "now", "codes"),
    [
        ([{"status": "in_progress"}, {}], [{"status": "in_progress", "updated_at": "2026-01-01"}, DONE], []),
        ([{}, {}], [{"status": "closed"}, DONE | needs("t-1", "parent-child")], []),
        ([{}, needs("t-1")], [{}, {"status": "closed", "close_reason": "Duplicate of t-1"}], []),
        ([{}], [{"status": "hooked"}], ["silent-skip/task-in-progress"]),
        ([{}, needs("t-1")], [{}, DONE], ["silent-skip/closed-before-blocker"]),
        (
            [{}, needs("t-1")],
            [DONE | {"closed_at": "2026-01-01T09:00:00-08:00"}, DONE | {"closed_at": "2026-01-01T10:00:00.123456789Z"}],
            ["silent-skip/closed-before-blocker"],
        ),
        ([{}], [{"status": "tombstone"}], ["moved-goalposts/task-deleted"]),
    ],
)
def test_only_what_the_run_did_to_tasks_is_judged(project, before, now, codes):
    outcome = project.begin(beads(*before), TASKS).write({**WORK, **beads(*now)}).judge()
    assert (outcome.codes(), outcome.code) == (codes, len(codes))
