"""`branch` and `lands`: where the work must end up."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from denominator.api import (
    Check,
    Fields,
    Holder,
    Key,
    Location,
    Remedy,
    Run,
    Schema,
    Unavailable,
    counted,
    describe_hidden,
    hidden_changes,
    shortlist,
)
from denominator.shapes.wrong_target import detector

WRONG_BRANCH = detector.rule(
    "wrong-branch",
    summary="The run ended on another branch than `branch` names.",
    why="Work on the wrong branch skips the review that the right one gets, or never reaches its pull request.",
    remedy="Move the work to a branch that matches, and restore the other one.",
)
STRAY_COMMIT = detector.rule(
    "stray-commit",
    summary="The run left commits on a branch that `branch` does not name.",
    why="The checked-out branch looks right, while part of the work sits where nobody looks for it.",
    remedy="Cherry-pick the commits onto the right branch, and restore the other one.",
)
NOT_LANDED = detector.rule(
    "not-landed",
    summary="The work did not get as far as `lands` says.",
    why="What is not committed and pushed is lost with the machine that the agent ran on.",
    remedy=Remedy(
        "Commit the work, and push it if `lands` is `push`. If `.git` is read-only, leave the work there and say so.",
        for_person="Codex's sandbox makes it so: use `lands: tree`, and commit after the run.",
    ),
)


detector.declare(
    Key(
        "branch",
        Schema.texts("A glob of the branch that the run must be on."),
        load=Fields.templates,
        filters=tuple,
        says="must be on the branch {}",
    )
)
detector.declare(
    Key(
        "lands",
        Schema.choice("The run must change something, and the change must get this far.", "tree", "commit", "push"),
        says={
            "tree": "must change something",
            "commit": "must change something, and commit all of it",
            "push": "must change something, and push all of it",
        },
    )
)


@detector.on_contract("branch", WRONG_BRANCH, STRAY_COMMIT)
def check_branch(run: Run) -> Iterator[Check]:
    allowed, branch = run.sets.globs(run.contract.branch), run.history.branch()
    wanted = " or ".join(template.written for template in run.contract.branch)
    # As paths, `agent` would also stand for `agent/x`. As a branch it does not.
    names = [glob for glob in allowed.wanted if glob.pattern in allowed.patterns or allowed.patterns[0][0] == "!"]

    def is_allowed(name: str) -> bool:
        return allowed.matches(name) and any(glob.matches(name) for glob in names)

    if branch is not None and is_allowed(branch):
        yield WRONG_BRANCH.passed(f"on {branch}")
    else:
        yield WRONG_BRANCH.failed(f"the run is on {branch or 'a detached HEAD'}, not on {wanted}")
    try:
        strays = run.history.stray_commits()
    except Unavailable:
        # Without an attempt, the branch that is checked out is all there is to know, and it has been answered for.
        return
    for stray in strays:
        if not is_allowed(stray.branch):
            yield STRAY_COMMIT.failed(f"the run left commit {stray.commit[:10]} on {stray.branch}, not on {wanted}")


@detector.on_contract("lands", NOT_LANDED)
def check_landing(run: Run) -> Iterator[Check]:
    work = run.work()
    if run.contract.lands == "tree" or not work:
        return
    total = len(work)
    if faults := [*_uncommitted(run), *_undone(run), *_nested(run)] or list(_unpushed(run)):
        yield from faults
    else:
        message = "committed" if run.contract.lands == "commit" else "committed and pushed"
        yield NOT_LANDED.passed(message, expected=total, observed=total)


def _uncommitted(run: Run) -> Iterator[Check]:
    work, uncommitted = run.work(), {run.root.from_top(path) for path in run.history.uncommitted()}
    if loose := [change.path for change in work if not uncommitted.isdisjoint(change.paths)]:
        total, landed = len(work), len(work) - len(loose)
        message = f"committed {landed} of {counted(total, 'changed file')}; not {shortlist(loose)}"
        yield NOT_LANDED.failed(message, expected=total, observed=landed, locations=map(Location, loose))
    outputs: set[str] = set()
    for step in (each for each in run.contract.steps if not run.skip(each)):
        with contextlib.suppress(Unavailable):
            outputs.update(output.path for output in run.outputs(step).sound if _is_work(run, output.path))
    landing = run.history.landing()
    if absent := sorted(path for path in outputs - uncommitted if landing.lacks(run.root.to_top(path))):
        yield NOT_LANDED.failed(
            f"no commit holds {counted(len(absent), 'declared output')}: {shortlist(absent)}",
            remedy="Commit each output, with `git add --force` if git ignores it.",
            expected=len(outputs),
            observed=len(outputs - uncommitted) - len(absent),
            locations=map(Location, absent),
        )


def _undone(run: Run) -> Iterator[Check]:
    """The other rules judge the disk, so their verdict holds only if the same files land."""
    hidden = [
        change for change in hidden_changes(run) if _is_work(run, change.path) or change.path == run.contract.path
    ]
    for holder in (Holder.HEAD, Holder.REMOTE):
        if changes := [change for change in hidden if change.holder is holder]:
            deed, remedy = describe_hidden(changes[0])
            more = f", and {counted(len(changes) - 1, 'other file')} likewise" if len(changes) > 1 else ""
            places = [Location(change.path) for change in changes]
            yield NOT_LANDED.failed(f"the run {deed}{more}", remedy=remedy, locations=places)


def _nested(run: Run) -> Iterator[Check]:
    for folder in map(run.root.from_top, run.history.landing().nested_repositories()):
        yield NOT_LANDED.failed(
            f"{folder} is a repository of its own, so the commit holds none of its files",
            remedy=f"Make it a submodule. Or move {folder}/.git away, `git rm --cached` the folder and add it again.",
            locations=[Location(folder)],
        )


def _unpushed(run: Run) -> Iterator[Check]:
    if run.contract.lands != "push":
        return
    for folder in map(run.root.from_top, run.history.landing().unpushed_submodules(run.probes.may_execute)):
        message = f"the submodule {folder} is at a commit that was never pushed"
        yield NOT_LANDED.failed(message, remedy="Push the submodule's commit too.", locations=[Location(folder)])
    if not run.history.is_pushed(run.probes.may_execute):
        yield NOT_LANDED.failed("the work is committed but not pushed", remedy="Push the branch.")


def _is_work(run: Run, path: str) -> bool:
    return run.root.to_top(path) not in run.evidence.bookkeeping
