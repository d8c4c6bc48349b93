"""Whose commits are whose, with a colleague who pushes to the same remote."""

import json
import subprocess

import pytest

from denominator.evidence.attempts.frozen import Frozen
from denominator.evidence.checkout import Checkout, open_history
from denominator.evidence.checkout.git import Git
from denominator.evidence.record import snapshot
from support.project import Project

LINES = "".join(f"line {number}\n" for number in range(20))
OUTPUT = "steps:\n  - {id: a, produces: out.txt}\nlands: commit\n"
HELPERS = """
set -e
save() { git add -A; git commit -qm "${1:-work}"; }
put() { echo "${2:-new $1}" >> "$1"; save "$1"; }
line() { sed "s/^line $1\\$/$2/" shared > ../edited; cp ../edited shared; }
colleague() { (cd ../colleague; git pull -q; export GIT_AUTHOR_NAME=colleague; eval "$1"; git push -q origin HEAD); }
"""


def sh(project, script):
    done = subprocess.run(["sh", "-c", HELPERS + script], cwd=project.path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return project


def history(project, base=None, environ=None):
    return open_history(Checkout.find(project.path), base, environ or {})


def changed(project, base=None):
    return " ".join(change.path for change in history(project, base).changes())


@pytest.fixture
def clone(project):
    project.begin({"shared": LINES, "out.txt": "old\n"})
    return sh(
        project,
        """git clone -q --bare -b main . ../remote; git clone -q ../remote ../colleague
        git remote add origin ../remote; git fetch -q; git remote set-head origin main""",
    )


PULL = "git pull -q --no-rebase --no-edit origin main"
REBASE = "git pull -q --rebase origin main"
THEIRS = "colleague 'put theirs'"
BRANCH = "colleague 'git checkout -qb topic; put topic; git push -qu origin topic; git checkout -q main; put newer'"
ATTEMPTS = {
    "only a pull": ("", f"{THEIRS}; {PULL}", "", 1),
    "a merge": ("", f"put mine; {THEIRS}; {PULL}", "mine", 1),
    "an unfinished merge": ("", f"put mine; {THEIRS}; {PULL} --no-commit", "mine", 1),
    "a pull from an address": ("", f"put mine; {THEIRS}; git pull -q --no-rebase --no-edit ../remote main", "mine", 1),
    "a rebase of earlier commits": ("put early", f"put mine; {THEIRS}; {REBASE}", "mine", 1),
    "a rebase on a new branch": ("put early", f"git checkout -qb new; put mine; {THEIRS}; {REBASE}", "mine", 1),
    "an amend of a colleague's commit": (
        "",
        f"{THEIRS}; {PULL}; echo 1 > mine; git add .; git commit -q --amend -m x",
        "mine",
        1,
    ),
    "a cherry-pick": ("put early", f"{THEIRS}; git fetch -q; git cherry-pick origin/main", "theirs", 0),
    "a reset that drops earlier commits": (
        "put early",
        f"{THEIRS}; git fetch -q; git reset -q --hard origin/main",
        "early",
        1,
    ),
    "a merge that is undone": ("", f"put mine; {THEIRS}; {PULL}; git reset -q --hard HEAD~", "mine", 0),
    "own commits pulled back": ("", f"put mine; git push -q origin HEAD:main; {THEIRS}; {PULL}", "mine", 1),
    "own commits squashed by the server": (
        "",
        f"""put mine; put more; git push -q origin HEAD
        colleague 'put theirs; git merge -q --squash origin/agent/work; save'; git checkout -q main; {PULL}""",
        "mine more",
        1,
    ),
    "a commit from a worktree that is gone": (
        "",
        f"""git worktree add -q --detach ../side; (cd ../side; put mine; git push -q origin HEAD:main)
        git worktree remove ../side; {THEIRS}; {PULL}""",
        "mine",
        1,
    ),
    "what an older worktree published": (
        "git worktree add -q ../side main",
        f"(cd ../side; put theirs; git push -q origin main); put mine; {PULL}",
        "mine",
        1,
    ),
    "a local main from before the start": (
        "git checkout -q main; put early; git checkout -q -",
        "git merge -q main",
        "",
        1,
    ),
    "a commit on the local main": (
        "",
        "git checkout -q main; put mine; git checkout -q -; git merge -q main",
        "mine",
        0,
    ),
    "no reflogs": (
        "git config core.logAllRefUpdates false; rm -r .git/logs",
        "put mine; git push -q origin HEAD:main; git fetch -q",
        "mine",
        0,
    ),
    "an existing branch that is behind": (
        f"{BRANCH}; {PULL}",
        "git fetch -q; git checkout -q topic; put mine",
        "mine",
        1,
    ),
    "that branch, rebased": (BRANCH, f"git fetch -q; git checkout -q topic; put mine; {REBASE}", "mine", 2),
    "a pull request's ref": (
        f"{BRANCH}; {PULL}",
        "git fetch -q ../remote topic:pr; git checkout -q pr; put mine",
        "mine",
        1,
    ),
    "an old commit": ("put early; put later", "git checkout -qb back HEAD~", "later", 0),
    "uncommitted work from before": ("line 1 early", f"colleague 'line 15 theirs; save'; {REBASE} --autostash", "", 1),
    "a rename of an edited file": ("line 1 early; save", f"colleague 'git mv shared moved; save'; {PULL}", "", 1),
    "a conflict between others": ("line 1 early; save", f"colleague 'line 1 theirs; save'; {PULL} -X theirs", "", 1),
    "a new ignore rule": ("", f"colleague 'put .gitignore built'; {PULL}; echo 1 > built", "", 1),
}


@pytest.mark.parametrize(("before", "run", "paths", "others"), ATTEMPTS.values(), ids=list(ATTEMPTS))
def test_an_attempt_holds_only_what_was_made_here(clone, before, run, paths, others):
    sh(clone, before).detect("start")
    assert (changed(sh(clone, run)), history(clone).base.others) == (paths, others)


def test_a_file_that_both_edited_has_the_colleagues_lines_at_the_base(clone):
    sh(clone, "line 1 early; save").detect("start")
    found = history(sh(clone, f"line 8 mine; save; colleague 'line 15 theirs; put theirs'; {PULL}"))
    expected = LINES.replace("line 1\n", "early\n").replace("line 15\n", "theirs\n").encode()
    assert (changed(clone), found.before.read("shared")) == ("shared", expected)
    with found.base_folder() as folder:
        assert ((folder / "shared").read_bytes(), (folder / "theirs").exists()) == (expected, True)


def test_a_pulled_output_is_no_work_and_every_report_counts_the_commits(clone):
    clone.commit({"step.yaml": OUTPUT}).detect("start")
    outcome = sh(clone, f"colleague 'put out.txt; put theirs'; {PULL}").judge()
    assert (outcome.code, outcome.report["base"]["others"]) == (1, 2)
    assert "silent-skip/stale-outputs" in outcome.codes()
    for name in ("text", "markdown"):
        assert "2 commits set aside" in " ".join(clone.detect("--format", name).out.split())


def test_a_pull_changes_the_tree_that_a_step_ran_on(clone):
    clone.detect("start")
    assert list(snapshot(history(sh(clone, f"{THEIRS}; {PULL}")))) == ["theirs"]


def test_an_attempt_of_the_first_release_sets_others_aside(clone, monkeypatch):
    record, later = Frozen.to_record, ("remote_tips", "worktrees")
    monkeypatch.setattr(Frozen, "to_record", lambda self: {k: v for k, v in record(self).items() if k not in later})
    sh(clone, f"{THEIRS}; git fetch -q; rm -r .git/logs/refs/remotes").detect("start")
    assert changed(sh(clone, "put mine; git merge -q --no-edit origin/main")) == "mine"


def test_a_switch_of_branch_keeps_the_contract(clone):
    sh(clone, BRANCH).commit({"step.yaml": "writes_to: [docs]\n"}).detect("start")
    outcome = sh(clone, "git fetch -q; git checkout -q topic; put mine").judge()
    (failure,) = outcome.checks("fail")
    assert (failure["key"], failure["locations"][0]["path"]) == ("writes_to", "mine")


@pytest.mark.parametrize("base", [None, "main"])
def test_the_base_is_the_newest_point_shared_with_either_main(clone, base):
    sh(clone, f"put mine; {THEIRS}; {PULL}")
    assert (changed(clone, base), history(clone, base).base.others) == ("mine", 1)
    sh(clone, "git checkout -q main; put local; git checkout -q -; git merge -q --no-edit main")
    local = clone.git("rev-parse", "main")
    assert (changed(clone, base), history(clone, base).base.local_commits) == ("mine", (local,))
    assert local[:7] in clone.detect(*(["--base", base] if base else [])).out.partition("local")[2]


def test_a_contract_on_the_local_main_is_the_bases(clone):
    sh(clone, "git checkout -q main").commit({"step.yaml": OUTPUT}).git("checkout", "-qb", "job")
    assert "silent-skip/stale-outputs" in clone.commit({"step.yaml": "lands: commit\n", "mine": "1"}).judge().codes()


@pytest.mark.parametrize("base", ["main", "origin/main"])
def test_a_base_that_is_the_checked_out_branch_never_passes_on_nothing(clone, base):
    sh(clone, "git checkout -q main; put mine; git push -q origin main")
    assert clone.judge("--base", base).code == 3
    assert clone.write({"a": "1"}).judge("--base", base).report["coverage"]["changed"] == 1


def test_a_push_that_merged_main_is_judged_without_it_in_a_fresh_clone(clone):
    before = sh(clone, "put early").git("rev-parse", "HEAD")
    sh(clone, f"put mine; {THEIRS}; {PULL}; git push -q origin HEAD; git clone -qb agent/work ../remote ../fresh")
    fresh, event = Project(clone.path.with_name("fresh")), clone.path.with_name("event.json")
    event.write_text(json.dumps({"before": before}))
    environ = {
        "GITHUB_EVENT_NAME": "push",
        "GITHUB_SHA": clone.git("rev-parse", "HEAD"),
        "GITHUB_EVENT_PATH": str(event),
    }
    found = history(fresh, environ=environ)
    assert ([change.path for change in found.changes()], found.base.others) == (["mine"], 1)


def test_an_idle_run_on_an_old_attempt_is_named(project):
    project.begin({"out.txt": "old\n"}, OUTPUT).detect("start")
    assert project.commit({"out.txt": "new\n"}).judge().report["notes"] == []
    assert "No file has changed since this attempt was last judged" in project.judge().report["notes"][0]
    assert project.commit({"out.txt": "newer\n"}).judge().report["notes"] == []
    project.detect("start")
    assert "No file has changed since this attempt was resumed" in project.judge().report["notes"][0]
    assert "2 files, 1 did not change" in project.commit({"a": "1"}).judge().report["notes"][0]


def test_new_ignored_outputs_are_not_taken_for_an_idle_run(project):
    project.begin({".gitignore": "out.txt\n"}, "steps:\n  - {id: a, produces: out.txt}\n").detect("start")
    assert project.write({"out.txt": "one\n", "a": "1"}).judge().code == 0
    assert project.write({"out.txt": "another\n"}).judge().report["notes"] == []


@pytest.mark.parametrize(
    ("start", "base", "most"), [(True, None, 2), (False, None, 4), (False, "main", 4), (False, "base", 2)]
)
def test_a_run_that_only_commits_asks_git_little(clone, monkeypatch, start, base, most):
    if start:
        clone.detect("start")
    checkout, calls, begin = Checkout.find(sh(clone, "put mine; put more").path), [], Git.start
    monkeypatch.setattr(Git, "start", lambda self, *words, **more: calls.append(words) or begin(self, *words, **more))
    assert not open_history(checkout, base, {}).has_merges()
    assert len(calls) <= most, calls


CONFLICT = "line 3 'limit = compute(rows, strict)'; save; colleague \"line 3 'timeout = seconds(30)'; save\"; "
RESOLVE = f"{PULL} || true; git checkout -q --ours shared; "
MERGES = {
    "one side kept": (f"{PULL} -X ours", "1 line that colleague added to shared"),
    "own side lost": (f"{PULL} -X theirs", "1 line that test added to shared"),
    "the whole side ignored": (f"{PULL} -s ours", "1 line that colleague added to shared"),
    "put back later": (f"{PULL} -X ours; put shared 'timeout = seconds(30)'", None),
    "reworded": (f"{RESOLVE} put shared 'timeout = seconds(30, strict)'", None),
    "moved": (f"{RESOLVE} put settings 'timeout = seconds(30)'", None),
    "removed later on purpose": (
        f"{RESOLVE} put shared 'timeout = seconds(30)'; git checkout -q HEAD~ shared; save",
        None,
    ),
}


@pytest.mark.parametrize(("merge", "said"), MERGES.values(), ids=list(MERGES))
def test_a_merge_that_drops_lines_is_reported_with_their_author(clone, merge, said):
    found = sh(clone, CONFLICT + merge).judge("--select", "wrong-target/merge-dropped-lines").checks()
    assert [(check["status"], check["message"].partition("dropped ")[2]) for check in found] == [("warn", said)] * bool(
        said
    )
